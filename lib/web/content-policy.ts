/** Only a script that carries this answer's nonce runs, with the scripts that it loads. */
export function contentPolicy(nonce: string, development: boolean): string {
  return [
    "default-src 'self'",
    // React rebuilds the server's stack traces with `eval`.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ''}`,
    // Menus and virtual lists are placed by `style` attributes, which take no nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
