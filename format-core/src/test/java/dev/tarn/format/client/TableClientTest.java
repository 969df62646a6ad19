package dev.tarn.format.client;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.OnEmbeddedCatalog;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.ColumnProperties;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Term;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.settings.MetadataProperties;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TableClientTest extends OnEmbeddedCatalog {
  private static final Field ID = Field.required(1, "id", Primitive.INT);

  private int tables;

  @Test
  void readsAndFindsAValueOfEveryType() {
    Instant before1970 = Instant.parse("1969-12-31T23:59:58.999999Z");
    Map<Type, Object> samples =
        Map.ofEntries(
            entry(Primitive.BOOLEAN, true),
            entry(Primitive.LONG, Long.MIN_VALUE),
            entry(Primitive.FLOAT, 1.5f),
            entry(Primitive.DOUBLE, Double.NaN),
            entry(Type.decimal(2, 2), new BigDecimal("0.00")),
            entry(Type.decimal(30, 2), new BigDecimal("-12.50")),
            entry(Primitive.DATE, LocalDate.of(1500, 1, 1)),
            entry(Primitive.TIME, LocalTime.of(23, 59, 59, 1000)),
            entry(Primitive.TIMESTAMP, LocalDateTime.of(9999, 12, 31, 1, 2)),
            entry(Primitive.TIMESTAMPTZ, before1970),
            entry(Primitive.TIMESTAMPTZ_NS, before1970.plusNanos(7)),
            entry(Primitive.UUID, new UUID(-1, 2)),
            entry(Primitive.BINARY, ByteBuffer.wrap(new byte[] {1, -1})),
            entry(ListType.of(3, Primitive.DATE, false), Arrays.asList(null, LocalDate.EPOCH)),
            entry(
                MapType.of(3, Primitive.DATE, 4, Primitive.INT, true), Map.of(LocalDate.EPOCH, 1)),
            entry(StructType.of(Field.optional(3, "a", Primitive.STRING)), Map.of("a", "é")));
    samples.forEach(
        (type, value) -> {
          TableClient table = create(Map.of(), ID, Field.optional(2, "v", type));
          table.append(List.of(Map.of("id", 1, "v", value), Map.of("id", 2)));
          Term column = table.column("v");
          Expression filter =
              type.isOrdered() ? Expressions.equal(column, value) : Expressions.notNull(column);
          assertThat(table.query().where(filter).toList())
              .containsExactly(Map.of("id", 1, "v", value));
        });
  }

  @Test
  void refusesRowsThatDoNotFitAndKeepsNone() {
    TableClient table =
        create(
            Map.of(),
            ID,
            Field.optional(2, "price", Type.decimal(4, 2)),
            Field.optional(3, "at", Primitive.TIMESTAMPTZ));
    Map<Map<String, ?>, String> causes =
        Map.of(
            Map.of("id", 1L << 40), "does not fit 'id'",
            Map.of("id", 1.5), "does not fit 'id'",
            Map.of("id", 1, "price", 100), "does not fit 'price'",
            Map.of("id", 1, "price", new BigDecimal("0.001")), "does not fit 'price'",
            Map.of("id", 1, "at", Instant.ofEpochSecond(0, 1)), "does not fit 'at'",
            Map.of("id", 1, "cost", 1), "no column 'cost'",
            Map.of("price", 1), "column 'id'");
    causes.forEach(
        (row, cause) ->
            assertThatThrownBy(() -> table.append(List.of(Map.of("id", 0), row)))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining(cause));
    assertThat(table.query().toList()).isEmpty();
  }

  @Test
  void leavesConstraintsToSpark() {
    TableClient table = create(Map.of(MetadataProperties.CONSTRAINT.name() + "c", "id > 0"), ID);
    assertThatThrownBy(() -> table.append(List.of(Map.of("id", -1))))
        .hasMessageContaining("only Spark");
  }

  @Test
  void leavesALengthToSparkOnlyWhileItsColumnIsThere() {
    Map<String, String> declared =
        Map.of(
            ColumnProperties.typeKey(2), "varchar(1)", ColumnProperties.adoptedTypeKey(1), "int");
    TableClient table = create(declared, ID, Field.optional(2, "code", Primitive.STRING));
    assertThatThrownBy(() -> table.append(List.of(Map.of("id", 1))))
        .hasMessageContaining("only Spark");

    table.updateSchema(update -> update.drop(List.of("code")));
    table.append(List.of(Map.of("id", 2)));
    assertThat(table.query().toList()).containsExactly(Map.of("id", 2));
  }

  @Test
  void refusesAFilterPastTheLimitOfNesting() {
    TableClient table = create(Map.of(), ID);
    Expression filter = Constant.FALSE;
    for (int i = 0; i < Expression.MAX_DEPTH; i++) {
      Expression above = Expressions.compare(Term.of(ID), Operator.GREATER, i);
      filter = Expressions.and(above, Expressions.or(above.negate(), filter));
    }
    Expression deep = filter;
    assertThatThrownBy(() -> table.delete(deep)).hasMessageContaining("200 levels");
  }

  private TableClient create(Map<String, String> properties, Field... fields) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("format-version", "3");
    return TableClient.create(
        catalog, TableName.of("db", "t" + tables++), Schema.of(fields), List.of(), all);
  }
}
