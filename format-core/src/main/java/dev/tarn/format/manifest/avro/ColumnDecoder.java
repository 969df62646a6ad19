package dev.tarn.format.manifest.avro;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decodes the fields that a caller asks for into {@link Column}s, and steps over the others. */
public final class ColumnDecoder {
  /** A damaged count must not decide how much memory is taken before any record was read. */
  private static final int MAX_EXPECTED_ROWS = 1 << 16;

  /**
   * What to decode.
   *
   * @param inlined required records whose fields count as the file's own
   * @param fields which fields to keep; records and arrays stay in Avro's encoding
   * @param maps fields that map ints to numbers or to bytes
   * @param keys which keys of those maps to keep
   */
  public record Request(
      Set<Integer> inlined, IntPredicate fields, Set<Integer> maps, IntPredicate keys) {}

  private enum Action {
    NUMBER,
    BYTES,
    ENCODED,
    ENTER,
    MAP
  }

  /** A field without a column or a map is stepped over. */
  private record Step(
      AvroField field, Action action, @Nullable Column column, @Nullable MapDecoder map) {}

  private final Request request;
  private final int expectedRows;
  private final Step[] steps;
  private int rows;

  private ColumnDecoder(AvroFile file, Request request) {
    this.request = request;
    this.expectedRows = (int) Math.min(file.claimedRows(), MAX_EXPECTED_ROWS);
    this.steps = plan(file.fields()).toArray(Step[]::new);
  }

  public static AvroColumns decode(AvroFile file, Request request) {
    ColumnDecoder decoder = new ColumnDecoder(file, request);
    file.forEachBlock(decoder::decodeBlock);
    return decoder.finish();
  }

  private List<Step> plan(List<AvroField> fields) {
    List<Step> planned = new ArrayList<>();
    for (AvroField field : fields) {
      if (request.inlined().contains(field.id())) {
        // BigQuery declares every field optional, also those that must be there.
        if (field.nullBranch() >= 0) {
          planned.add(new Step(field, Action.ENTER, null, null));
        }
        planned.addAll(plan(AvroField.of(field.schema())));
      } else if (request.maps().contains(field.id())) {
        MapDecoder map = new MapDecoder(field, request.keys(), expectedRows);
        planned.add(new Step(field, Action.MAP, null, map));
      } else {
        Column column = request.fields().test(field.id()) ? new Column(expectedRows) : null;
        planned.add(new Step(field, actionFor(field.schema()), column, null));
      }
    }
    return planned;
  }

  private static Action actionFor(Schema schema) {
    return switch (schema.getType()) {
      case INT, LONG -> Action.NUMBER;
      case STRING, BYTES -> Action.BYTES;
      default -> Action.ENCODED;
    };
  }

  private void decodeBlock(Cursor in, int count) {
    if (count > in.remaining()) {
      throw new IllegalArgumentException("a block claims more records than it has room for");
    }
    for (int i = 0; i < count; i++) {
      decodeRecord(in, rows++);
    }
    if (in.remaining() != 0) {
      throw new IllegalArgumentException("a block's records do not fill it");
    }
  }

  private void decodeRecord(Cursor in, int row) {
    for (Step step : steps) {
      if (!step.field.readPresence(in) || step.action == Action.ENTER) {
        continue;
      }
      int start = in.position;
      if (step.map != null) {
        step.map.decode(in, row);
      } else if (step.action == Action.NUMBER) {
        long number = in.readLong();
        if (step.column != null) {
          step.column.setNumber(row, number);
        }
      } else {
        if (step.action == Action.BYTES) {
          int length = in.readLength();
          start = in.position;
          in.position += length;
        } else {
          step.field.skipValue(in);
        }
        if (step.column != null) {
          step.column.setBytes(row, in.data, start, in.position - start);
        }
      }
    }
  }

  private AvroColumns finish() {
    AvroColumns result = new AvroColumns(rows, new HashMap<>(), new HashMap<>(), new HashMap<>());
    for (Step step : steps) {
      result.fields().put(step.field.id(), step.field);
      if (step.map != null) {
        Map<Integer, Column> values = step.map.columns();
        values.values().forEach(column -> column.finish(rows));
        result.maps().put(step.field.id(), values);
      } else if (step.column != null) {
        step.column.finish(rows);
        result.columns().put(step.field.id(), step.column);
      }
    }
    return result;
  }
}
