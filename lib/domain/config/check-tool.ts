import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { abilitiesOf, answersInMcp } from '@/lib/domain/executors/kinds';
import { CEL_VARIABLES } from '@/lib/domain/policy/cel';
import { schemaErrors } from '@/lib/domain/policy/json-schema';
import { schemaIssue } from '@/lib/domain/policy/schema-issue';
import { inKnownDialect } from '@/lib/domain/policy/schemas/dialects';
import { isParsed } from '@/lib/domain/policy/understand';
import { checkObserve, checkRollback, checkTarget } from './check-effect';
import { checkTemplate, expressionAt, expressionsAt } from './check-expression';
import { checkInputSchema } from './check-input-schema';
import { checkConstraintForms, checkParamNames, ownSchema } from './check-param-names';
import { problemAt, within, type Path, type Problem } from './problems';
import type { Tool } from './schema';
import { RISK_APPROVERS } from './tool-schema';

type Names = readonly string[];

function checkApproval({ risk_level, approval_policy: { required, approvers } }: Tool): Problem[] {
  const least = RISK_APPROVERS[risk_level];
  const fault = (key: string, message: string) => [{ path: ['approval_policy', key], message }];
  const unstated = risk_level === 'critical' ? ' (a tool with no risk_level is critical)' : '';
  const less = `asks for less than a ${risk_level}-risk tool needs, which is ${least} to approve${unstated}`;
  if (approvers < least) return fault(required ? 'approvers' : 'required', less);
  if (required === approvers > 0) return [];
  return fault('required', least > 0 ? less : `is ${required}, but approvers is ${approvers}`);
}

function checkEscalation({ approval_policy: { escalate = [], sla_minutes } }: Tool): Problem[] {
  const message = `must be less than sla_minutes, which is ${sla_minutes}, or the request expires first`;
  return escalate.flatMap(({ after_minutes }, index) =>
    after_minutes < sla_minutes
      ? []
      : { path: ['approval_policy', 'escalate', index, 'after_minutes'], message },
  );
}

function checkRulesAndLimits(tool: Tool): Problem[] {
  const { rules, limits } = tool;
  const known = CEL_VARIABLES.rule.filter((name) => name !== 'effects' || isParsed(tool));
  const message = 'goes only with "then: require_approval"';
  const idle = (path: Path, { then, approvers }: { then: string; approvers?: number }) =>
    problemAt([...path, 'approvers'], approvers !== undefined && then !== 'require_approval' && message);
  return [
    ...rules.flatMap((rule, at) => [
      ...expressionAt(['rules', at, 'when'], rule.when, known),
      ...idle(['rules', at], rule),
    ]),
    ...limits.flatMap((limit, at) => [
      ...expressionAt(['limits', at, 'sum'], limit.sum, known),
      ...expressionAt(['limits', at, 'per'], limit.per, known),
      ...idle(['limits', at], limit),
    ]),
  ];
}

function checkParameters(tool: Tool): Problem[] {
  const schema = ownSchema(tool);
  const basics = [
    ...within(['input_schema'], tool.input_schema ? checkInputSchema(tool.input_schema) : []),
    ...checkConstraintForms(tool),
  ];
  return schema && basics.length === 0 ? checkParamNames(tool, schema) : basics;
}

function checkOutputSchema({ output_schema, executor }: Tool): Problem[] {
  if (!output_schema) return [];
  if (runByAgent(executor.kind))
    return [{ path: [], message: 'would check nothing: the agent runs this tool, and has its result first' }];
  // Only MCP needs a result to be an object.
  if (answersInMcp(executor.kind)) return checkInputSchema(output_schema);
  const { type: _type, ...untyped } = output_schema;
  const [error] = checkInputSchema(untyped);
  return error
    ? [error]
    : schemaErrors(inKnownDialect(output_schema))
        .slice(0, 1)
        .map((found) => schemaIssue(found, output_schema));
}

function checkPure({ pure, action, executor }: Tool): Problem[] {
  if (!pure || (action === 'read' && runByAgent(executor.kind))) return [];
  const message =
    'is only for a tool with "action: read" that the agent runs, since a replay reaches no target';
  return [{ path: ['pure'], message }];
}

function checkParse({ parse = {}, commands = {}, executor, rollback, target }: Tool): Problem[] {
  const { parse: own, preview } = abilitiesOf(executor);
  const differs = Object.entries(parse).some(([param, language]) => own && own[param] !== language);
  const prefixes = Object.entries(commands).flatMap(([list, all = []]) =>
    all.flatMap((prefix, at) => {
      const message =
        'is a prefix of plain words, such as "git push"; it takes no wildcard, quote or operator';
      return problemAt(['commands', list, at], /\*$|[;&|<>()'"`]|^\s*$/.test(prefix) && message);
    }),
  );
  const idle = Object.keys(commands).length > 0 && !Object.values(parse).includes('shell');
  const needless = `is not for a ${executor.kind} tool, which does that by itself`;
  return [
    ...problemAt(['parse'], differs && needless),
    ...problemAt(
      ['commands'],
      idle && 'needs a parameter that is parsed as shell: add "parse: { NAME: shell }"',
    ),
    ...prefixes,
    ...problemAt(['target', 'read'], Boolean(preview && target?.read) && needless),
    ...problemAt(['rollback', 'tool'], Boolean(preview && rollback?.tool) && needless),
  ];
}

/** What can be told from one registration alone. */
export function checkTool(tool: Tool): Problem[] {
  const known = (names: Names) => (tool.target?.read ? names : names.filter((name) => name !== 'current'));
  const card = known(CEL_VARIABLES.card);
  const { executor, target } = tool;
  return [
    ...checkParameters(tool),
    ...within(['output_schema'], checkOutputSchema(tool)),
    ...checkApproval(tool),
    ...checkEscalation(tool),
    ...checkRulesAndLimits(tool),
    ...expressionAt(['reference'], tool.reference, CEL_VARIABLES.reference),
    ...expressionAt(['evidence'], tool.evidence, CEL_VARIABLES.call),
    ...checkPure(tool),
    ...checkParse(tool),
    ...expressionAt(['affected_count'], tool.affected_count, card),
    ...expressionsAt(['suggest'], tool.suggest, card),
    ...within(['side_effects'], checkTemplate(tool.side_effects, card)),
    ...within(['target'], target ? checkTarget(target) : []),
    ...within(['observe'], checkObserve(tool)),
    ...within(['rollback'], checkRollback(tool, known(CEL_VARIABLES.rollback))),
    ...within(['executor'], abilitiesOf(executor).check?.(target) ?? []),
  ];
}
