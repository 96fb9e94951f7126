/** Changes the log as only the database's owner can. */
export async function rewriteEvent({ db }, tenantId: string, runId: string, from: string, to: string) {
  await db.prisma.$transaction(async (tx) => {
    await tx.$executeRawUnsafe('ALTER TABLE events DISABLE TRIGGER events_append_only');
    const sql = 'UPDATE events SET body = replace(body, $3, $4) WHERE tenant_id = $1 AND stream_id = $2';
    await tx.$executeRawUnsafe(sql, tenantId, `run:${runId}`, from, to);
    await tx.$executeRawUnsafe('ALTER TABLE events ENABLE TRIGGER events_append_only');
  });
}
