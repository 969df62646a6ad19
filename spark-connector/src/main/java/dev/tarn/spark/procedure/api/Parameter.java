package dev.tarn.spark.procedure.api;

import org.jspecify.annotations.Nullable;

/**
 * One parameter of a procedure, and the key by which its argument is read from a {@link Call}.
 *
 * @param defaultValue what an argument that is left out or NULL stands for, if anything
 * @param meaning a sentence or two of Markdown for the reference
 */
public record Parameter<T>(
    String name, ArgumentType<T> type, boolean required, @Nullable T defaultValue, String meaning) {

  /** The table that most procedures take first; {@link Call#table()} loads it. */
  public static final Parameter<String> TABLE =
      required("table", ArgumentType.STRING, "The table's name.");

  public static final Parameter<Boolean> DRY_RUN =
      withDefault("dry_run", ArgumentType.BOOLEAN, false, "Only report what would be done.");

  public static <T> Parameter<T> required(String name, ArgumentType<T> type, String meaning) {
    return new Parameter<>(name, type, true, null, meaning);
  }

  /** A parameter without a default, to be read with {@link Call#find}. */
  public static <T> Parameter<T> optional(String name, ArgumentType<T> type, String meaning) {
    return new Parameter<>(name, type, false, null, meaning);
  }

  public static <T> Parameter<T> withDefault(
      String name, ArgumentType<T> type, T defaultValue, String meaning) {
    return new Parameter<>(name, type, false, defaultValue, meaning);
  }
}
