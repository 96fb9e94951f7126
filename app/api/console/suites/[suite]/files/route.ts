import { downloadSuite } from '@/lib/services/runs/suites/download';
import { download } from '@/lib/web/query';

export const GET = download((gate, person, input) => downloadSuite(gate, person, input.suite ?? ''));
