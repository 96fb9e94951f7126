import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { ERROR_STATUS } from '@/lib/core/errors';
import { authOptions } from '@/lib/web/auth-options';

type Context = { params: Promise<{ nextauth: string[] }> };

const FORM_BYTES = 16 * 1024;

export async function GET(request: NextRequest, context: Context): Promise<Response> {
  return NextAuth(request, context, await authOptions(request));
}

/** Anyone may post here, and next-auth reads and parses whatever it is sent. */
export async function POST(request: NextRequest, context: Context): Promise<Response> {
  if (Number(request.headers.get('content-length') ?? Infinity) > FORM_BYTES) {
    return Response.json({ code: 'body_too_large' }, { status: ERROR_STATUS.body_too_large });
  }
  if (request.headers.get('content-type')?.split(';')[0] !== 'application/x-www-form-urlencoded') {
    return Response.json({ code: 'invalid_request' }, { status: ERROR_STATUS.invalid_request });
  }
  return GET(request, context);
}
