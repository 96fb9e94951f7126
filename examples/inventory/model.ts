import { type Model, namedModel } from '../shared/model';
import { rulePlanner } from './planner/model';

export type { Model };

export const modelFrom = (env: Record<string, string | undefined>): Model => namedModel(env) ?? rulePlanner;
