import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { namesIn, removeExpired } from "./expiry.ts";
import type { BreakerRecord, Incident } from "./types.ts";

const KEPT_INCIDENTS = 20;

export const breakerPath = (id: string, file: string): string => homePath("breakers", id, file);

export function newRecord(identity: Pick<BreakerRecord, "id" | "name" | "project" | "mode">): BreakerRecord {
  return { version: 1, ...identity, updatedAt: new Date().toISOString(), alarms: 0, incidents: [], judgeCalls: 0 };
}

export function withIncident(record: BreakerRecord, incident: Incident): BreakerRecord {
  const earlier = record.incidents.filter(({ alarm, at }) => alarm.step !== incident.alarm.step || at !== incident.at);
  const added = earlier.length === record.incidents.length;
  return {
    ...record,
    updatedAt: new Date().toISOString(),
    alarms: record.alarms + Number(added),
    incidents: [...earlier.slice(1 - KEPT_INCIDENTS), incident],
    judgeCalls: record.judgeCalls + Number(added && incident.judge !== undefined),
    stopped: incident.outcome === "stopped" ? incident.message : record.stopped,
  };
}

export function readRecord(id: string): BreakerRecord | undefined {
  const record = readNote<BreakerRecord>(breakerPath(id, "record.json"));
  return record?.version === 1 ? record : undefined;
}

export function saveRecord(record: BreakerRecord): void {
  if (record.alarms === 0) removeExpired(homePath("breakers"));
  writeNote(breakerPath(record.id, "record.json"), record);
}

/** Every recorded breaker with its alarms, the most recently updated first. */
export function listBreakers(): BreakerRecord[] {
  return namesIn(homePath("breakers"))
    .flatMap((id) => readRecord(id) ?? [])
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}
