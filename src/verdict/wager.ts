/** The shares of its wealth that each gambler stakes, and the share of the purse that each starts with. */
const GAMBLERS = [
  { stake: 0.25, purse: 0.2 },
  { stake: 0.45, purse: 0.3 },
  { stake: 0.7, purse: 0.25 },
  { stake: 1, purse: 0.25 },
];

/**
 * A test by betting (Waudby-Smith and Ramdas 2024). While no outcome is expected to be positive the bets are at best
 * fair, so by Ville's inequality (1939) the wealth ever reaches 1 / risk with probability at most `risk`, however
 * often it is looked at.
 */
export class Wager {
  private readonly gamblers = GAMBLERS.map((gambler) => ({ ...gambler }));

  /** Settles one bet. `outcome` is at least -1. */
  settle(outcome: number): void {
    for (const gambler of this.gamblers) gambler.purse *= 1 + gambler.stake * outcome;
  }

  proves(risk: number): boolean {
    return this.gamblers.reduce((wealth, gambler) => wealth + gambler.purse, 0) * risk >= 1;
  }
}
