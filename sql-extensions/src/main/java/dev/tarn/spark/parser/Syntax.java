package dev.tarn.spark.parser;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.spark.parser.TarnSqlParser.DurationContext;
import dev.tarn.spark.parser.TarnSqlParser.NameContext;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.spark.sql.catalyst.parser.ParserUtils;

/** The values that pieces of a parsed statement stand for. */
final class Syntax {
  private Syntax() {}

  static String name(NameContext name) {
    String text = name.getText();
    return name.QUOTED_NAME() == null
        ? text
        : text.substring(1, text.length() - 1).replace("``", "`");
  }

  static String string(TerminalNode literal) {
    return ParserUtils.unescapeSQLString(literal.getText(), false);
  }

  /** The piece exactly as it was typed, spaces included. */
  static String source(ParserRuleContext piece) {
    return piece
        .start
        .getInputStream()
        .getText(Interval.of(piece.start.getStartIndex(), piece.stop.getStopIndex()));
  }

  static long integer(String literal) {
    return toLong(number(literal), literal);
  }

  static long millis(DurationContext duration) {
    ChronoUnit unit = ChronoUnit.MINUTES;
    if (duration.DAYS() != null) {
      unit = ChronoUnit.DAYS;
    } else if (duration.HOURS() != null) {
      unit = ChronoUnit.HOURS;
    }
    BigDecimal unitMillis = BigDecimal.valueOf(unit.getDuration().toMillis());
    return toLong(number(duration.start.getText()).multiply(unitMillis), source(duration));
  }

  private static BigDecimal number(String literal) {
    return new BigDecimal(literal.replaceFirst("[Ll]$", ""));
  }

  private static long toLong(BigDecimal value, String typed) {
    try {
      return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException e) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT, "The number in '%s' is too large.".formatted(typed), e);
    }
  }
}
