import { exportBundle } from '@/lib/services/bundles/export';
import { download } from '@/lib/web/query';

export const GET = download((gate, person, input) => exportBundle(gate, person, input.run));
