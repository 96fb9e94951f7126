/**
 * Who may use each entry point. Written by hand from the documented roles, and not from the code's own table.
 * API routes are `METHOD /path`, the console's pages and routes `/path`, and server actions their names.
 */
const BY_AUDIENCE = {
  anyone: `/sign-in, /setup, /invitation, /api/auth/[...nextauth], completeSetupAction, acceptInvitationAction`,
  agent: `GET /tools, POST /runs, POST /runs/:run/finish, POST /runs/:run/calls, GET /runs/:run/calls/:step,
    POST /runs/:run/calls/:step/claim, POST /runs/:run/calls/:step/outcome, POST /runs/:run/calls/:step/cancel,
    GET /runs/:run/calls/:step/result, POST /runs/:run/questions, GET /runs/:run/questions/:step,
    POST /runs/:run/records/find, POST /runs/:run/records, GET /runs/:run/resumption, POST /runs/:run/incident, /api/mcp`,
  'approver auditor admin': `GET /approvals, GET /approvals/:id, GET /runs, GET /runs/:run/events, GET /runs/:run/state,
    GET /runs/:run/integrity, GET /questions, GET /spot-checks, GET /autonomy, GET /autonomy/changes, GET /stops,
    GET /operations, GET /operations/:id, /operations, /operations/[id], GET /incidents, GET /incidents/:run,
    GET /incident-figures, /incidents, /incidents/[run], POST /runs/:run/replay, /api/console/runs/[run]/replay,
    /, /account, /inbox, /approvals/[id], /autonomy, /spot-checks, /stops, /runs, /runs/[run], /questions,
    /api/console/card/[id], /api/console/card/[id]/progress, /api/console/inbox, /api/console/inbox/overview,
    /api/console/pending-count, /api/console/questions, /api/console/spot-checks, /api/console/switches, /api/console/start,
    /api/console/runs, /api/console/runs/[run], /api/console/runs/[run]/events, /api/console/runs/[run]/integrity,
    /api/console/runs/[run]/originals/[digest], /api/console/runs/[run]/outline, /api/console/runs/[run]/state,
    /api/console/runs/[run]/steps, /api/console/runs/[run]/steps/[step], changePasswordAction, switchTenantAction`,
  approver: `POST /approvals/:id/decisions, POST /approvals/:id/ask-again, POST /runs/:run/calls/:step/lift-rejection,
    POST /runs/:run/questions/:step/answer, POST /runs/:run/calls/:step/spot-check, decideAction, previewEditAction,
    askAgainAction, /inbox/batch, decideBatchAction, answerQuestionAction, liftRejectionAction, reviewSpotCheckAction`,
  'approver admin': `POST /runs/:run/release-key, POST /operations/:id/resolve, POST /stops, POST /starts,
    POST /operations/:id/look-again, POST /operations/:id/rollback, POST /operations/:id/close-task,
    POST /incidents/:run/label, lookAgainAction, rollBackAction, closeTaskAction, labelIncidentAction,
    releaseKeyAction, resolveOperationAction, setStopAction, startRunAction`,
  'auditor admin': `GET /runs/:run/bundle, POST /runs/:run/proof, POST /verify, GET /seals, POST /seals,
    GET /seal-keys, GET /audit/calls, GET /audit/export, GET /audit/tools, GET /audit/calls/:run/:step, GET /audit/administration,
    GET /changes, GET /changes/:id, GET /config, GET /config/tools, GET /config/retired-tools, GET /config/tools/:name/history,
    POST /config/tools/:name/try, GET /config/contexts, GET /config/contexts/:name/history, GET /config/contexts/:name/preview,
    GET /config/matrix, GET /servers, GET /servers/:name, GET /servers/:name/tools, GET /credentials, GET /users, GET /tokens,
    GET /keys, GET /invitations, GET /sso-rules,
    /audit, /audit/tools, /audit/administration, /audit/calls/[run]/[step], /integrity, /changes, /changes/[id], /tools,
    /tools/[name], /contexts, /contexts/[name], /servers, /servers/[name], /new/[kind], /credentials, /people,
    /api/console/audit/export, /api/console/runs/[run]/bundle,
    /api/console/runs/[run]/steps/[step]/proof, verifyAction, sealAction, tryCallAction`,
  admin: `POST /autonomy, POST /runs/:run/erasures, POST /stops/lift, POST /changes, POST /changes/:id/confirm,
    POST /changes/:id/reject, POST /config, POST /servers, POST /servers/:name, DELETE /servers/:name, POST /servers/:name/tools,
    POST /servers/:name/check, POST /servers/:name/accept, POST /contract-tests, POST /credentials, DELETE /credentials/:name,
    POST /users, DELETE /users/:email, DELETE /users/:email/sessions, POST /tokens, DELETE /tokens/:id, POST /keys,
    DELETE /keys/:id, POST /invitations, DELETE /invitations/:email, POST /sso-rules, DELETE /sso-rules/:provider_group,
    setAutonomyAction, eraseAction, liftStopAction, proposeChangeAction, confirmChangeAction, rejectChangeAction,
    testContractAction, planRegistrationAction, planAcceptanceAction, setCredentialAction, revokeCredentialAction,
    setMemberAction, removeMemberAction, signOutMemberAction, inviteAction, withdrawInvitationAction, createTokenAction,
    revokeTokenAction, createKeyAction, revokeKeyAction, setSsoRuleAction, removeSsoRuleAction`,
  operator: `POST /seal-keys, GET /tenants`,
};

export const ACCESS = new Map(
  Object.entries(BY_AUDIENCE).flatMap(([audience, entries]) =>
    entries.split(/,\s+/).map((entry) => [entry, audience.split(' ')]),
  ),
);
