CREATE INDEX "steps_tenant_id_created_at_run_id_step_id_idx" ON "steps"("tenant_id", "created_at", "run_id", "step_id");

CREATE INDEX "steps_tenant_id_tool_created_at_idx" ON "steps"("tenant_id", "tool", "created_at");

CREATE INDEX "steps_tenant_id_agent_created_at_idx" ON "steps"("tenant_id", "agent", "created_at");

CREATE INDEX "decisions_tenant_id_user_id_decided_at_idx" ON "decisions"("tenant_id", "user_id", "decided_at");
