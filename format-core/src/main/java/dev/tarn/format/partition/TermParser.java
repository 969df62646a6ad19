package dev.tarn.format.partition;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads terms and sort orders written as in SQL: {@code days(ts)}, {@code a.`b c` DESC NULLS LAST,
 * bucket(8, id)}.
 */
public final class TermParser {
  private static final Pattern TOKEN = Pattern.compile("`(?:[^`]++|``)*+`|-?[\\p{L}\\p{N}_]++|\\S");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();

  private TermParser(String text) {
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
  }

  public static NamedTerm parseTerm(String text) {
    TermParser parser = new TermParser(text);
    return parser.atEnd(parser.term());
  }

  /**
   * Keys separated by commas, with or without brackets around them. By default nulls count as
   * smallest.
   */
  public static List<NamedTerm.Sorted> parseSortOrder(String text) {
    TermParser parser = new TermParser(text);
    boolean bracketed = parser.accept("(");
    List<NamedTerm.Sorted> keys = new ArrayList<>();
    do {
      keys.add(parser.sortKey());
    } while (parser.accept(","));
    if (bracketed) {
      parser.expect(")");
    }
    return parser.atEnd(keys);
  }

  private NamedTerm.Sorted sortKey() {
    NamedTerm term = term();
    boolean ascending = accept("ASC") || !accept("DESC");
    if (!accept("NULLS")) {
      return new NamedTerm.Sorted(term, ascending, ascending);
    }
    boolean nullsFirst = accept("FIRST");
    if (!nullsFirst) {
      expect("LAST");
    }
    return new NamedTerm.Sorted(term, ascending, nullsFirst);
  }

  private NamedTerm term() {
    List<String> name = name();
    if (!accept("(")) {
      return new NamedTerm(name, Transform.identity());
    }
    List<Long> numbers = new ArrayList<>();
    List<List<String>> columns = new ArrayList<>();
    do {
      if (NUMBER.matcher(peek()).matches()) {
        numbers.add(Long.parseLong(tokens.remove()));
      } else {
        columns.add(name());
      }
    } while (accept(","));
    expect(")");
    return NamedTerm.call(name.get(name.size() - 1), numbers, columns);
  }

  private List<String> name() {
    List<String> parts = new ArrayList<>();
    do {
      String token = peek();
      boolean quoted = token.length() > 1 && token.startsWith("`");
      if (!quoted && !WORD.matcher(token).matches()) {
        throw unexpected("a column name");
      }
      tokens.remove();
      parts.add(quoted ? token.substring(1, token.length() - 1).replace("``", "`") : token);
    } while (accept("."));
    return parts;
  }

  private String peek() {
    return tokens.isEmpty() ? "" : tokens.element();
  }

  private boolean accept(String token) {
    boolean found = peek().equalsIgnoreCase(token);
    if (found) {
      tokens.remove();
    }
    return found;
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  private <T> T atEnd(T result) {
    if (!tokens.isEmpty()) {
      throw unexpected("nothing more");
    }
    return result;
  }

  private TarnException unexpected(String expected) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        "Cannot read '%s': expected %s at %s."
            .formatted(text, expected, tokens.isEmpty() ? "its end" : "'" + peek() + "'"));
  }
}
