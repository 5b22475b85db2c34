/** Whether the last `limit` jobs were all parked. A limit of 0 never trips. */
export function tripsBreaker(outcomes: ('passed' | 'parked')[], limit: number): boolean {
  return limit > 0 && outcomes.length >= limit && outcomes.slice(-limit).every((outcome) => outcome === 'parked');
}
