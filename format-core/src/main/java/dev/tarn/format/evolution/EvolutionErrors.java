package dev.tarn.format.evolution;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/** The errors of this package. Callers add the table's name. */
final class EvolutionErrors {
  private EvolutionErrors() {}

  static TarnException refused(String causeAndFix) {
    return new TarnException(ErrorCode.INVALID_ARGUMENT, causeAndFix);
  }
}
