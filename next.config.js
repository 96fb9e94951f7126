import createNextIntlPlugin from 'next-intl/plugin';

const SECURITY_HEADERS = [
  { key: 'X-Frame-Options', value: 'DENY' },
  { key: 'X-Content-Type-Options', value: 'nosniff' },
  { key: 'Referrer-Policy', value: 'same-origin' },
  { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
  { key: 'Cross-Origin-Resource-Policy', value: 'same-origin' },
  { key: 'Permissions-Policy', value: 'camera=(), microphone=(), geolocation=(), payment=(), usb=()' },
  // Browsers heed this only when it reaches them over HTTPS.
  { key: 'Strict-Transport-Security', value: 'max-age=31536000' },
];

/** Pages get their policy from `proxy.ts`, with a nonce. Whatever is not a page may run and load nothing. */
const INERT = [{ key: 'Content-Security-Policy', value: "default-src 'none'; frame-ancestors 'none'" }];

/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  // A title that is streamed goes missing for a moment whenever a page is read again.
  htmlLimitedBots: /.*/,
  // `npm run lint` checks the types.
  typescript: { ignoreBuildErrors: true },
  // In development, Next would print each server action's arguments, such as a password or a text to erase.
  logging: { serverFunctions: false },
  images: { unoptimized: true },
  experimental: {
    authInterrupts: true,
    turbopackSourceMaps: false,
    optimizePackageImports: ['radix-ui'],
    serverActions: { bodySizeLimit: '4mb' },
  },
  headers: async () => [
    { source: '/:path*', headers: SECURITY_HEADERS },
    { source: '/(api|_next)/:path*', headers: INERT },
  ],
};

export default createNextIntlPlugin('./lib/web/intl-request.ts')(config);
