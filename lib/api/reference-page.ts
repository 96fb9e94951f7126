import { html, raw } from 'hono/html';
import { stringify } from 'yaml';
import type { OpenApi } from './openapi';

const STYLE = `:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
  details { border-top: 1px solid #8884; padding: .4rem 0 } summary { cursor: pointer }
  code { font-weight: 600 } pre { white-space: pre-wrap; font-size: 13px } h3 { font-size: 1em; margin-bottom: 0 }`;

const shown = (title: string, schema?: object) =>
  schema && Object.keys(schema).length > 0
    ? html`<h3>${title}</h3>
        <pre>${stringify(schema, { aliasDuplicateObjects: false })}</pre>`
    : '';

/** The document as one page, with no script and nothing to fetch. */
export function referencePage({ info, servers, paths, components }: OpenApi) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, each]) => ({ path, method, ...each })),
  );
  const section = ([caller, { description }]: [string, { description: string }]) =>
    html`<h2>${caller === 'agent' ? 'For agents' : 'For people'}</h2>
      <p>${description}</p>
      ${operations
        .filter(({ tags }) => tags[0] === caller)
        .map(
          ({ method, path, summary, parameters, requestBody, responses }) =>
            html`<details>
              <summary><code>${method.toUpperCase()} ${path}</code> ${summary}</summary>
              ${shown('Query', Object.fromEntries(parameters.filter((each) => each.in === 'query').map(({ name, schema }) => [name, schema])))}
              ${shown('Body', requestBody?.content['application/json'].schema)}
              ${shown('Answer', responses[200].content['application/json'].schema)}
            </details>`,
        )}`;
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" /><meta name="viewport" content="width=device-width" />
      <title>${info.title} API</title>
      <style>
        ${raw(STYLE)}
      </style>
      <h1>${info.title} ${info.version}</h1>
      <p>
        Routes are under <code>${servers[0]?.url}</code>, and take a Bearer token.
        <a href="openapi.json">The OpenAPI document</a>
      </p>
      ${Object.entries(components.securitySchemes).map(section)}
      <h2>Errors</h2>
      ${shown('Any route', components.responses.Problem.content['application/problem+json'].schema)}
    </html>`;
}
