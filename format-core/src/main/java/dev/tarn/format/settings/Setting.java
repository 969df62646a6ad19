package dev.tarn.format.settings;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One property or option.
 *
 * @param name the key that users write
 * @param defaultText the default as a user would write it, or null if there is none
 * @param meaning one or two sentences for the reference
 * @param accepts what a valid value looks like, to follow "Use" in an error
 * @param parser reads a value, and throws {@link IllegalArgumentException} for a bad one
 */
public record Setting<T>(
    String name,
    @Nullable String defaultText,
    String meaning,
    String accepts,
    Function<String, T> parser) {

  public static Setting<String> text(String name, @Nullable String defaultText, String meaning) {
    return new Setting<>(name, defaultText, meaning, "any text", Function.identity());
  }

  public static Setting<Boolean> flag(String name, boolean defaultValue, String meaning) {
    Function<String, String> word = oneOf(List.of("true", "false"));
    return new Setting<>(
        name,
        String.valueOf(defaultValue),
        meaning,
        "true or false",
        word.andThen(Boolean::valueOf));
  }

  public static Setting<Integer> integer(
      String name, @Nullable Integer defaultValue, int min, int max, String meaning) {
    return new Setting<>(
        name,
        textOf(defaultValue),
        meaning,
        "a whole number from %d to %d".formatted(min, max),
        text -> (int) wholeNumber(text, min, max));
  }

  /** A count, size or duration of at least {@code min}. */
  public static Setting<Long> number(
      String name, @Nullable Long defaultValue, long min, String meaning) {
    return new Setting<>(
        name,
        textOf(defaultValue),
        meaning,
        min == Long.MIN_VALUE ? "a whole number" : "a whole number of at least " + min,
        text -> wholeNumber(text, min, Long.MAX_VALUE));
  }

  /** A number from 0 to 1. */
  public static Setting<Double> fraction(String name, double defaultValue, String meaning) {
    return new Setting<>(
        name, textOf(defaultValue), meaning, "a number from 0 to 1", Setting::fractionOf);
  }

  /** One constant of an enum, written in any case with hyphens: {@code merge-on-read}. */
  public static <E extends Enum<E>> Setting<E> choice(
      String name, Class<E> type, @Nullable E defaultValue, String meaning) {
    E[] constants = type.getEnumConstants();
    List<String> words = Arrays.stream(constants).map(Setting::spelling).toList();
    return new Setting<>(
        name,
        defaultValue == null ? null : spelling(defaultValue),
        meaning,
        "one of " + String.join(", ", words),
        oneOf(words).andThen(word -> constants[words.indexOf(word)]));
  }

  /** How users write an enum constant. */
  public static String spelling(Enum<?> constant) {
    return normalized(constant.name());
  }

  /** The same setting under another key, such as the per-column form of a property. */
  public Setting<T> named(String otherName) {
    return new Setting<>(otherName, defaultText, meaning, accepts, parser);
  }

  /** The value in {@code values}, else the default. */
  public T from(Map<String, String> values) {
    String text = values.getOrDefault(name, defaultText);
    if (text == null) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT, "'%s' must be set. %s".formatted(name, meaning));
    }
    return parse(text);
  }

  /** The value in {@code values}, ignoring the default. */
  public Optional<T> findIn(Map<String, String> values) {
    return Optional.ofNullable(values.get(name)).map(this::parse);
  }

  public T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "'%s' is not a valid value for '%s'. Use %s.".formatted(text, name, accepts),
          e);
    }
  }

  private static @Nullable String textOf(@Nullable Object value) {
    return value == null ? null : value.toString();
  }

  private static String normalized(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Function<String, String> oneOf(List<String> words) {
    return text -> {
      String word = normalized(text);
      if (!words.contains(word)) {
        throw new IllegalArgumentException("not one of " + words);
      }
      return word;
    };
  }

  private static long wholeNumber(String text, long min, long max) {
    long value = Long.parseLong(text.strip());
    if (value < min || value > max) {
      throw new IllegalArgumentException("out of range");
    }
    return value;
  }

  private static double fractionOf(String text) {
    double value = Double.parseDouble(text);
    if (!(value >= 0 && value <= 1)) {
      throw new IllegalArgumentException("out of range");
    }
    return value;
  }
}
