// Column types that tables of several subjects share.

export type Flag = 0 | 1;

export const toFlag = (value: unknown): Flag => (value ? 1 : 0);

/** The columns that the read gate asks about. */
export interface Guarded {
  owner_id: number;
  /** The highest TLP level among the labels. */
  level: number;
  /** The one organization that may see it, or 0. */
  private_to: number;
}
