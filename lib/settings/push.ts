import { z } from 'zod';
import { appEnvironment } from './apps';
import { type Environment, parseEnvironment } from './settings';

export const pushEnvironment = z.object({ TRISLUICE_PUSH_HOSTS: appEnvironment.shape.TRISLUICE_APP_HOSTS });

/** The push services that the operator allows besides the browsers' own. */
export function readPushHosts(environment: Environment = process.env): string[] {
  return parseEnvironment(pushEnvironment, environment).TRISLUICE_PUSH_HOSTS ?? [];
}
