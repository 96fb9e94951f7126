import { type NextRequest, NextResponse } from 'next/server';
import { contentPolicy } from '@/lib/web/content-policy';
import { LINK_HEADER } from '@/lib/web/links';

/** Nothing is authorised here. */
export function proxy(request: NextRequest) {
  const policy = contentPolicy(crypto.randomUUID(), process.env.NODE_ENV === 'development');
  const headers = new Headers(request.headers);
  // A server component is not told its own address, and sign-in must lead back to it.
  headers.set(LINK_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  // Next reads the nonce for its own scripts from the request.
  headers.set('Content-Security-Policy', policy);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('Content-Security-Policy', policy);
  return response;
}

export const config = { matcher: '/((?!api/|_next/|icons/|icon\\.svg$).*)' };
