package dev.tarn.format.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
  private static final Schema NESTED =
      Schema.of(
          Field.required(1, "id", Primitive.LONG),
          Field.optional(
              2,
              "items",
              ListType.of(
                  4,
                  StructType.of(
                      Field.required(5, "sku", Primitive.STRING),
                      Field.optional(6, "qty", Primitive.INT)),
                  false)),
          Field.optional(3, "tags", MapType.of(7, Primitive.STRING, 8, new FixedType(2), true))
              .withDefaults(Map.of("a", ByteBuffer.wrap(new byte[] {1, -1})), null));

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean        | true                                 | 01
          int            | -2                                   | feffffff
          double         | -0.0                                 | 0000000000000080
          decimal(9, 2)  | -1.29                                | ff7f
          date           | 1969-12-31                           | ffffffff
          time           | 00:00:00.000001                      | 0100000000000000
          timestamptz    | 1969-12-31T23:59:59.999999+00:00     | ffffffffffffffff
          timestamp_ns   | 1677-09-21T00:12:43.145224192        | 0000000000000080
          string         | é                                    | c3a9
          uuid           | f79c3e09-677c-4bbd-a479-3f349cb785e7 | f79c3e09677c4bbda4793f349cb785e7
          binary         | 00FF                                 | 00ff
          """)
  void valuesKeepTheirTextBytesAndJson(String typeName, String text, String hex) {
    Type type = SchemaJson.parseType(typeName);
    Object value = ValueText.parse(type, text);
    assertThat(ValueText.format(type, value)).isEqualTo(text);
    assertThat(HexFormat.of().formatHex(Values.toArray(Values.toBytes(type, value))))
        .isEqualTo(hex);
    assertThat(Values.fromBytes(type, Values.toBytes(type, value))).isEqualTo(value);
    assertThat(
            ValueJson.read(
                type, Json.parse(Json.toString(out -> ValueJson.write(out, type, value)))))
        .isEqualTo(value);
  }

  @Test
  void readsBoundsWrittenBeforeAPromotion() {
    assertThat(Values.fromBytes(Primitive.LONG, Values.toBytes(Primitive.INT, -5))).isEqualTo(-5L);
    assertThat(Values.fromBytes(Primitive.DOUBLE, Values.toBytes(Primitive.FLOAT, 0.5f)))
        .isEqualTo(0.5);
    assertThat(Values.fromBytes(Primitive.TIMESTAMP, Values.toBytes(Primitive.DATE, -1)))
        .isEqualTo(-Values.MICROS_PER_DAY);
    assertThatThrownBy(() -> Values.fromBytes(Primitive.LONG, ByteBuffer.allocate(3)))
        .hasMessageContaining("3 bytes");
  }

  @Property(seed = "1", tries = 300)
  void stringsAreOrderedAsTheirBytes(@ForAll String left, @ForAll String right) {
    for (String other : List.of(right, "😀" + right, left + right)) {
      int byBytes =
          Values.compare(
              Values.toBytes(Primitive.STRING, left), Values.toBytes(Primitive.STRING, other));
      assertThat(Integer.signum(Values.compare(left, other))).isEqualTo(Integer.signum(byBytes));
    }
  }

  @Test
  void sqlTakesTheTwoZerosAsEqualAndNaNAsGreatest() {
    assertThat(Values.compare(-0.0, 0.0)).isNegative();
    assertThat(Values.compareSql(-0.0f, 0.0f)).isZero();
    assertThat(Values.compareSql(Double.NaN, Double.POSITIVE_INFINITY)).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "unknown",
        "variant",
        "geometry",
        "geometry(srid:4326)",
        "geography",
        "geography(srid:4269, karney)"
      })
  void spellsTypesAsItReadsThem(String name) {
    assertThat(SchemaJson.parseType(name)).hasToString(name);
  }

  @Test
  void survivesJsonAndJavaSerialization() throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(NESTED);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(NESTED);
    assertThat(SchemaJson.fromJson(SchemaJson.toJson(NESTED))).isEqualTo(NESTED);
  }

  @Test
  void findsAndSelectsNestedFields() {
    assertThat(NESTED.findField("ITEMS.qty")).contains(NESTED.field(6));
    assertThat(NESTED.nameOf(6)).isEqualTo("items.element.qty");
    assertThat(NESTED.isRepeated(5)).isTrue();
    assertThat(NESTED.isNeverNull(5)).isFalse();
    assertThat(NESTED.select(Set.of(6, 8)))
        .hasToString("struct<items: list<struct<qty: int>>, tags: map<string, fixed[2]>>");
  }

  @Test
  void aMappedNameStaysWithTheColumnThatHadItFirst() {
    NameMapping mapping =
        NameMapping.of(
                Schema.of(
                    Field.optional(1, "a", Primitive.INT), Field.optional(2, "b", Primitive.INT)))
            .following(
                Schema.of(
                    Field.optional(1, "renamed", Primitive.INT),
                    Field.optional(3, "b", Primitive.INT)));
    assertThat(
            Stream.of("a", "renamed", "b").map(name -> mapping.find(name).orElseThrow().fieldId()))
        .containsExactly(1, 1, 2);
    assertThat(NameMapping.fromJson(mapping.toJson())).isEqualTo(mapping);
  }
}
