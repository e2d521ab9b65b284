/** A password or code that was not accepted. With `retryAfter`, in seconds, it was not looked at. */
export class SignInRefusal extends Error {
  constructor(
    message: string,
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}
