import type { CoreV1Event } from '@kubernetes/client-node';
import type { Logger } from 'pino';
import { apiVersionOf } from '../kube/api-resource.ts';
import { describeFailure, type ApiClient } from '../kube/client/api-client.ts';
import { pathOf } from '../kube/client/paths.ts';
import { keyOf, peek } from '../kube/object.ts';
import { shellQuote } from '../text/escape.ts';
import type { Reviewed } from './decision-log.ts';

const EVENTS = { group: '', plural: 'events', versions: ['v1'] };
const REASONS = { denied: 'Denied', 'would-deny': 'WouldDeny', overridden: 'Overridden' };
const WORDS = {
  denied: 'was denied',
  'would-deny': 'would be denied',
  overridden: 'was allowed by an override',
};

const WINDOW_MS = 60_000;
const MAX_EVENTS_PER_WINDOW = 30;

/**
 * Writes an Event for each denial, would-be denial and override. Far more people can read Events
 * than the audit log, so one names the rule and the object, and neither the user nor the cause.
 */
export class EventRecorder {
  #windowStart = -Infinity;
  readonly #sent = new Set<string>();

  constructor(
    private readonly api: ApiClient,
    private readonly log: Logger,
  ) {}

  record({ request, verdict, findings, dryRun }: Reviewed): void {
    if (dryRun || verdict === 'allowed' || verdict === 'warned') return;
    const rules = new Set(
      findings.filter(({ outcome }) => outcome === verdict).map(({ rule }) => `[${rule}]`),
    );
    const { kind, name, namespace, operation, oldObject, time } = request;
    const subject = `${operation} of ${kind.kind} ${shellQuote(keyOf(request))}`;
    const message = `${[...rules].join(' ')} ${subject} ${WORDS[verdict]}`;
    if (!this.#admit(message)) return;

    const body: CoreV1Event = {
      metadata: { generateName: 'poolguard-' },
      involvedObject: {
        apiVersion: apiVersionOf(kind),
        kind: kind.kind,
        name,
        namespace,
        // `oc describe` finds an object's Events by its uid.
        uid: peek(oldObject, 'uid'),
      },
      type: 'Warning',
      reason: REASONS[verdict],
      message,
      source: { component: 'poolguard' },
      count: 1,
      firstTimestamp: time,
      lastTimestamp: time,
    };
    // Events about cluster-scoped objects belong in "default".
    const path = pathOf(EVENTS, { namespace: namespace || 'default' });
    this.api.json(path, { method: 'POST', body }).catch((error: unknown) => {
      this.log.warn({ cause: describeFailure(error) }, 'an Event was not written');
    });
  }

  /** A controller that retries in a loop gets one Event a minute. */
  #admit(message: string): boolean {
    if (performance.now() - this.#windowStart > WINDOW_MS) {
      this.#windowStart = performance.now();
      this.#sent.clear();
    }
    if (this.#sent.has(message) || this.#sent.size >= MAX_EVENTS_PER_WINDOW) return false;
    this.#sent.add(message);
    return true;
  }
}
