# The operations agent's settings for one job. Replace the addresses and the queries with your own.
tenant: ops
resource: orders-etl
prometheus: http://127.0.0.1:9090
alertmanager: http://127.0.0.1:9093
alert: { name: ConsumerLagGrowing, resource_label: stream_job }
window_seconds: 1800
observe_seconds: 300
tolerated_lag: 10000
concurrency: { min: 2, max: 64 }

queries:
  lag: sum by (partition) (job_lag{stream_job="orders-etl"})
  input_rate: sum(rate(job_records_in_total{stream_job="orders-etl"}[1m]))
  throughput: sum(rate(job_records_out_total{stream_job="orders-etl"}[1m]))
  sink_latency: >-
    sum(rate(job_sink_write_seconds_total{stream_job="orders-etl"}[1m]))
    / sum(rate(job_sink_writes_total{stream_job="orders-etl"}[1m]))
  sink_errors: sum(rate(job_sink_errors_total{stream_job="orders-etl"}[1m]))
  sink_retries: sum(rate(job_sink_retries_total{stream_job="orders-etl"}[1m]))
  # These two are shares of time, from 0 to 1.
  backpressure: sum(rate(job_backpressure_seconds_total{stream_job="orders-etl"}[1m]))
  cpu_wait: sum(rate(job_cpu_wait_seconds_total{stream_job="orders-etl"}[1m]))
  failures: sum(rate(job_sink_timeouts_total{stream_job="orders-etl"}[1m]))
  duplicates: sum(rate(job_duplicates_total{stream_job="orders-etl"}[1m]))

control:
  # GET gives {state, version, sink_concurrency}.
  config: http://127.0.0.1:4030/config
  # PUT takes {sink_concurrency} with If-Match: VERSION, and gives the new {version}.
  sink_concurrency: http://127.0.0.1:4030/config/sink-concurrency
  changes: http://127.0.0.1:4030/changes
  checkpoints: http://127.0.0.1:4030/checkpoints
  logs: http://127.0.0.1:4030/logs
  idempotent: true
  lookup: http://127.0.0.1:4030/operations/{operation_id}
