/** What a request says of the page that asks. */
export interface Viewer {
  /** May merge and answer. */
  trusted: boolean;
  token: string;
  /** The width that a chart has, in pixels. */
  width: number;
  query: Record<string, string>;
}

export interface View {
  title: string;
  html: string;
  /** It must stay as it was first shown, or never changes, so the page does not ask for it again. */
  still?: boolean;
}

/** What the page receives. `waiting` counts the things that need the user. */
export interface Update extends Partial<View> {
  waiting: number;
}
