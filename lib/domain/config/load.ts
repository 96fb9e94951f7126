import type { GateError } from '@/lib/core/errors';
import { isJsonObject } from '@/lib/core/json';
import { bindConstraints } from '@/lib/domain/policy/bind-constraints';
import { ownSchema } from './check-param-names';
import { checkReferences } from './check-references';
import { checkTool } from './check-tool';
import { parseShape } from './parse-shape';
import { checkTestNames } from './policy-tests';
import { invalidConfig, within, type Path, type Problem } from './problems';
import { readDocument } from './read-document';
import { configSchema, type Config, type PolicyTest, type Tool } from './schema';
import { toolSchema } from './tool-schema';

export interface ConfigFile {
  config: Config;
  tests: PolicyTest[];
  /** Words problems that were found later as this file's, with their lines. */
  errorFor(problems: Problem[]): GateError;
}

/** `tools.write_file.rules[0]`: entries of the top lists go by their names. */
export function label(path: Path, root: unknown): string {
  const [list, index] = path;
  const entries = isJsonObject(root) && typeof list === 'string' ? root[list] : undefined;
  const entry = Array.isArray(entries) && typeof index === 'number' ? entries[index] : undefined;
  const name = isJsonObject(entry) && list !== 'tests' ? (entry.tool ?? entry.name ?? entry.kind) : undefined;
  const parts = typeof name === 'string' ? path.with(1, name) : path;
  const joined = parts.map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`)).join('');
  return joined.slice(1) || 'the configuration';
}

/** So that a slip in one tool does not hide what is wrong with the others. */
function wellShapedTools(root: unknown): (Tool | undefined)[] {
  const written = isJsonObject(root) && Array.isArray(root.tools) ? root.tools : [];
  return written.map((tool) => toolSchema.safeParse(tool).data);
}

function expandConstraints(tool: Tool): Tool {
  const schema = ownSchema(tool);
  if (!schema) return tool;
  const { constraints } = bindConstraints(tool.param_constraints, schema);
  return { ...tool, param_constraints: Object.fromEntries(constraints) };
}

export function loadConfigFile(text: string, fileName: string): ConfigFile {
  const { value, lineOf } = readDocument(text, fileName);
  const errorFor = (problems: Problem[]) =>
    invalidConfig(
      fileName,
      problems.map(({ path, message }) => ({
        line: lineOf(path),
        message: `${label(path, value)}: ${message}`,
      })),
    );

  return checkConfig(value, errorFor);
}

/** Expands a configuration that has been read, or throws what `errorFor` makes of its problems. */
export function checkConfig(value: unknown, errorFor: ConfigFile['errorFor']): ConfigFile {
  const { data, problems: misshapen } = parseShape(configSchema, value);
  const tools = data?.tools ?? wellShapedTools(value);
  const problems = [
    ...misshapen,
    ...tools.flatMap((tool, at) => within(['tools', at], tool ? checkTool(tool) : [])),
    ...(data ? [...checkReferences(data), ...checkTestNames(data, data.tests ?? [])] : []),
  ];
  if (!data || problems.length > 0) throw errorFor(problems);
  const { tests = [], ...config } = data;
  return { config: { ...config, tools: config.tools.map(expandConstraints) }, tests, errorFor };
}

/** Reads YAML or JSON. Throws `invalid_config`, with each problem as `FILE:LINE: cause`. */
export function loadConfig(text: string, fileName: string): Config {
  return loadConfigFile(text, fileName).config;
}
