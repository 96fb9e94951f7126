import { expect, test } from 'vitest';
import { watchWidenings } from './change/watch-widenings';
import { loadConfig } from './load';

const load = (more) => loadConfig(JSON.stringify({ tenant: 't', ...more }), 'f');
function refusalOf(more) {
  try {
    return load(more) && '';
  } catch (error) {
    return error.message;
  }
}

const secret = { credential: 's' };
const hook = { name: 'c', kind: 'webhook', url: 'https://a.example/in', secret };
const mail = { name: 'c', kind: 'email', from: 'a@x', to: ['b@x'] };

test.each([
  [{ ...hook, secret: 'SECRET' }, 'secret: is a secret'],
  [{ ...hook, secret: undefined }, 'secret: is required'],
  [{ ...hook, url: 'https://{credential:s}.example/' }, 'url: must not have a hole in its host'],
  [{ ...hook, url: 'https://a.example/{name}' }, 'url: is not a valid URL'],
  [{ ...hook, url: 'https://me:SECRET@a.example/' }, 'url: must not hold a user name'],
  [{ ...hook, url: 'a.example' }, 'url: must start with https://'],
  [{ ...hook, chat: 'C1' }, 'chat: is not for a channel of the kind webhook'],
  [{ ...hook, decides: true }, 'decides: is only for'],
  [
    { name: 'c', kind: 'slack', url: 'https://hooks.slack.com/services/SECRET' },
    'url: must have {credential:NAME}',
  ],
  [
    { ...mail, url: 'smtps://me:SECRET@mail.example' },
    'url: must have {credential:NAME} in place of its password',
  ],
  [{ ...mail, url: 'smtp://mail.example', to: [] }, 'to: is required'],
  [{ name: 'c', kind: 'slack_app', app: 'xapp-SECRET', secret, chat: 'C1' }, 'app: is a secret'],
  [{ name: 'c', kind: 'feishu_app', app: 'SECRET', secret, chat: 'oc_1' }, 'app: must be Slack’s'],
])('the channel %j is refused with "%s", and no secret is quoted', (channel, problem) => {
  const refusal = refusalOf({ channels: [channel] });
  expect([refusal.split('\n'), refusal.includes('SECRET')]).toEqual([
    [expect.stringContaining(`f:1: channels.c.${problem}`)],
    false,
  ]);
});

test.each([
  [[{ kind: 'slow_approvals', threshold: 80 }], 'slow_approvals.threshold: is a share'],
  [[{ kind: 'old_unknown', window_hours: 1 }], 'old_unknown.window_hours: is not for'],
  [[{ kind: 'open_task' }, { kind: 'open_task' }], 'open_task.kind: "open_task" is defined twice'],
])('the alert rules %j are refused with "%s"', (alert_rules, problem) => {
  expect(refusalOf({ alert_rules })).toContain(`alert_rules.${problem}`);
});

const rule = (kind, keys = {}) => ({ alert_rules: [{ kind, ...keys }] });

test.each([
  [{ channels: [hook] }, { channels: [{ ...hook, locale: 'zh' }] }, []],
  [{ channels: [hook] }, { channels: [{ ...hook, topics: ['alerts'] }] }, ['topics']],
  [{ channels: [hook] }, {}, ['removed']],
  [{}, rule('old_unknown', { threshold: 5, escalate_to: 'leads' }), []],
  [{}, rule('old_unknown', { threshold: 50, enabled: false }), ['enabled', 'threshold']],
  [{}, rule('low_rejection_rate', { threshold: 0.05, min_samples: 5 }), []],
  [{}, rule('low_rejection_rate', { threshold: 0, min_samples: 500 }), ['threshold', 'min_samples']],
  [rule('old_unknown', { enabled: false }), rule('old_unknown', { threshold: 50 }), []],
  [rule('open_task', { escalate_to: 'leads' }), rule('open_task'), ['escalate_to']],
  [rule('open_task'), {}, ['removed']],
])('from %j to %j, review is needed for %j', (before, after, keys) => {
  expect(watchWidenings(load(before), load(after)).map(({ key }) => key)).toEqual(keys);
});
