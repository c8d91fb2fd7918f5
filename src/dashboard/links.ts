import { randomBytes } from "node:crypto";
import type { Repository } from "../git/repository.ts";
import { sha256 } from "../plan/approval.ts";
import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { exclusively } from "../store/lock.ts";

const LIFETIME_MS = 7 * 86_400_000;

/** What a link's token allows. Only its hash is stored, so that no file gives a working link. */
export interface Grant {
  hash: string;
  /** It was printed outside Claude Code, so whoever holds it is taken to be the user. */
  trusted: boolean;
  issued_at: string;
}

/** What lets an open page find its dashboard again after a restart. */
interface Note {
  version: 1;
  port?: number;
  grants: Grant[];
}

/** The links of one repository's dashboard. */
export class Links {
  private readonly file: string;
  private own: string | undefined;

  constructor(repository: Repository | undefined) {
    this.file = homePath("dashboards", `${sha256(repository?.gitDir ?? "").slice(0, 32)}.json`);
  }

  get lastPort(): number | undefined {
    return this.read().port;
  }

  /** Makes this process's token, which holds for as long as it runs. Earlier ones hold for a week, unless revoked. */
  issue(port: number, { trusted, revoke }: { trusted: boolean; revoke: boolean }): string {
    const token = randomBytes(16).toString("hex");
    const grant: Grant = { hash: sha256(token), trusted, issued_at: new Date().toISOString() };
    exclusively(`${this.file}.lock`, () => {
      const earlier = revoke ? [] : this.read().grants.slice(-99);
      writeNote(this.file, { version: 1, port, grants: [...earlier, grant] } satisfies Note);
    });
    this.own = grant.hash;
    return token;
  }

  grantOf(token: string): Grant | undefined {
    const hash = sha256(token);
    const grant = this.read().grants.find((one) => one.hash === hash);
    return grant && (hash === this.own || Date.now() - Date.parse(grant.issued_at) < LIFETIME_MS) ? grant : undefined;
  }

  private read(): Note {
    const note = readNote<Note | null>(this.file);
    return note?.version === 1 && Array.isArray(note.grants) ? note : { version: 1, grants: [] };
  }
}
