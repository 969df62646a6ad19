package dev.tarn.format.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Json;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.ValueText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.codec.digest.MurmurHash3;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformTest {
  /** With this many buckets, a bucket is the hash without its sign. */
  private static final Bucket WHOLE_HASH = new Bucket(Integer.MAX_VALUE);

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int           | 34                                   | 2017239379
          long          | 34                                   | 2017239379
          decimal(9,2)  | 14.20                                | -500754589
          date          | 2017-11-16                           | -653330422
          time          | 22:31:08                             | -662762989
          timestamp     | 2017-11-16T22:31:08                  | -2047944441
          timestamptz   | 2017-11-16T14:31:08.000001-08:00     | -1207196810
          timestamp_ns  | 2017-11-16T22:31:08.000001001        | -1207196810
          string        | iceberg                              | 1210000089
          uuid          | f79c3e09-677c-4bbd-a479-3f349cb785e7 | 1488055340
          fixed[4]      | 00010203                             | -188683207
          """)
  void hashesAsTheSpecsExamplesDo(String typeName, String value, int hash) {
    Type type = SchemaJson.parseType(typeName);
    assertThat(WHOLE_HASH.apply(type, ValueText.parse(type, value)))
        .isEqualTo(hash & Integer.MAX_VALUE);
  }

  @Property(seed = "1", tries = 300)
  void hashesBytesAsAnotherImplementationDoes(@ForAll byte[] bytes) {
    assertThat(Murmur3.hash(bytes, 0, bytes.length)).isEqualTo(MurmurHash3.hash32x86(bytes));
  }

  @Property(seed = "1", tries = 300)
  void hashesSmallDecimalsAsTheirBytes(@ForAll long unscaled) {
    assertThat(WHOLE_HASH.ofUnscaled(unscaled))
        .isEqualTo(WHOLE_HASH.apply(new DecimalType(20, 2), BigDecimal.valueOf(unscaled, 2)));
  }

  @Property(seed = "1", tries = 500)
  void countsMonthsAndYearsAsTheCalendarDoes(@ForAll int days) {
    LocalDate date = LocalDate.ofEpochDay(days);
    assertThat(TimeTransform.MONTH.ofDays(days))
        .isEqualTo(ChronoUnit.MONTHS.between(LocalDate.EPOCH, date.withDayOfMonth(1)));
    assertThat(TimeTransform.YEAR.ofDays(days)).isEqualTo(date.getYear() - 1970);
  }

  @Property(seed = "1", tries = 300)
  void truncatesUtf8AsItDoesStrings(
      @ForAll String text, @ForAll @IntRange(min = 1, max = 6) int width) {
    byte[] bytes = ("😀" + text).getBytes(UTF_8);
    Truncate truncate = new Truncate(width);
    assertThat(new String(bytes, 0, truncate.utf8Length(bytes, 0, bytes.length), UTF_8))
        .isEqualTo(truncate.ofString(new String(bytes, UTF_8)));
  }

  @ParameterizedTest(name = "{0} of {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          truncate[10] | int          | -1                          | -10
          truncate[10] | long         | 19                          | 10
          truncate[50] | decimal(9,2) | 10.65                       | 10.50
          truncate[2]  | string       | a😀b                        | a😀
          year         | timestamp    | 1969-12-31T23:59:59.999999  | 1969
          month        | timestamptz  | 1969-12-31T23:59:59.999999Z | 1969-12
          day          | timestamp_ns | 1969-12-31T00:00:00         | 1969-12-31
          hour         | timestamp    | 1969-12-31T23:00:00         | 1969-12-31-23
          """)
  void roundsDown(String name, String typeName, String value, String expected) {
    Transform transform = Transform.parse(name);
    Type type = SchemaJson.parseType(typeName);
    Object result = requireNonNull(transform.apply(type, ValueText.parse(type, value)));
    assertThat(transform.describe(transform.resultType(type), result)).isEqualTo(expected);
  }

  @Test
  void keepsAnUnknownTransformButCannotApplyIt() {
    String json =
        "[{\"name\":\"z\",\"transform\":\"zorder\",\"source-ids\":[1,2],\"field-id\":1000}]";
    PartitionSpec spec = PartitionJson.readFields(0, Json.parse(json));
    assertThat(PartitionJson.fieldsToJson(spec)).isEqualTo(json);
    assertThatThrownBy(() -> spec.fields().get(0).transform().apply(Primitive.INT, 1))
        .hasMessageContaining("zorder");
  }

  @Test
  void parsesSortOrdersAsUsersWriteThem() {
    assertThat(TermParser.parseSortOrder("( a.`b``, c` desc, Bucket(8 , id) NULLS last )"))
        .containsExactly(
            new NamedTerm.Sorted(
                new NamedTerm(List.of("a", "b`, c"), Transform.identity()), false, false),
            new NamedTerm.Sorted(new NamedTerm(List.of("id"), new Bucket(8)), true, false));
    assertThatThrownBy(() -> TermParser.parseTerm("week(ts)")).hasMessageContaining("week");
    assertThatThrownBy(() -> TermParser.parseTerm("day(ts")).hasMessageContaining("expected ')'");
  }
}
