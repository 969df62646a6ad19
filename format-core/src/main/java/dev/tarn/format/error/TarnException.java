package dev.tarn.format.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the table or file, the cause and the fix. */
public class TarnException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public TarnException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public TarnException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
