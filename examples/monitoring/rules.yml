# Alert rules for /api/metrics. The thresholds are a start: set your own.
groups:
  - name: trisluice
    rules:
      - alert: TrisluiceApprovalsNearSla
        expr: increase(trisluice_approval_wait_seconds_total[1d]) / increase(trisluice_approval_sla_seconds_total[1d]) > 0.8
        annotations: { summary: Requests wait for most of their time. }
      - alert: TrisluiceNothingRejected
        expr: >-
          sum without (status) (increase(trisluice_approvals_total{status="rejected"}[7d])) == 0
          and sum without (status) (increase(trisluice_approvals_total{status!="expired"}[7d])) >= 50
        annotations: { summary: Nothing has been rejected for a week. }
      - alert: TrisluiceNothingBlocked
        expr: >-
          sum without (status) (increase(trisluice_calls_total{status="blocked"}[1d])) == 0
          and sum without (status) (trisluice_calls_total{status="blocked"}) > 0
          and sum without (status) (increase(trisluice_calls_total[1d])) >= 200
        annotations: { summary: Calls are no longer being blocked. }
      - alert: TrisluiceReplayFailed
        expr: increase(trisluice_replays_total{result="different"}[1d]) > 0
        annotations: { summary: A run did not replay as it was recorded. }
      - alert: TrisluiceFrequentRecoveries
        expr: increase(trisluice_recoveries_total[1h]) >= 5
        annotations: { summary: Outcomes are often lost. }
      - alert: TrisluiceUnknownOutcome
        expr: trisluice_open_calls{status="unknown"} > 0
        for: 15m
        annotations: { summary: An outcome is still unknown. }
      - alert: TrisluiceLogDoesNotVerify
        expr: trisluice_unverified_streams > 0
        annotations: { summary: The log does not verify. }
      - alert: TrisluiceChannelFailing
        expr: trisluice_failing_channels > 0
        for: 10m
        annotations: { summary: Notifications are not getting through. }
