import { type NextRequest, NextResponse } from 'next/server';
import { LINK_HEADER } from '@/lib/web/links';

/** A server component is not told its own address, and sign-in must lead back to it. Nothing is authorised here. */
export function proxy(request: NextRequest) {
  const headers = new Headers(request.headers);
  headers.set(LINK_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({ request: { headers } });
}

export const config = { matcher: '/((?!api/|_next/|icon\\.svg).*)' };
