/** One line of the overview: a run, a governed task, a breaker or a recorded loop. */
export interface Entry {
  href: string;
  title: string;
  detail: string;
  state: string;
  tone: string;
  /** Its main figure, and a line below that. */
  figure: string;
  note: string;
  /** For a sparkline. */
  trail: number[];
  /** When it last changed, as an ISO time, or empty if that is not known. */
  time: string;
}
