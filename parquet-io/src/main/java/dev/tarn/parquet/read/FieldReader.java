package dev.tarn.parquet.read;

import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.MapVector;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Says how one vector is made from a file's columns. Readers nest as their vectors do, so the
 * caller chooses which fields of a group are read, in which order, and what stands in for others.
 */
public abstract class FieldReader {
  private final Vector vector;
  private final List<FieldReader> children;

  FieldReader(Vector vector, List<FieldReader> children) {
    this.vector = vector;
    this.children = children;
  }

  /** Reads a struct with the given fields. */
  public static FieldReader struct(SchemaNode group, List<FieldReader> fields) {
    StructVector struct = new StructVector(fields.stream().map(FieldReader::vector).toList());
    List<FieldReader> children = withShape(group, fields);
    Entries shape = shapeOf(children);
    List<Vector> filled =
        fields.stream().filter(field -> field.leaves().isEmpty()).map(FieldReader::vector).toList();
    StructVector standIns = new StructVector(filled);
    return new FieldReader(struct, children) {
      @Override
      void assemble(int rowCount) {
        fields.forEach(field -> field.assemble(rowCount));
        struct.ensureCapacity(rowCount);
        shape.markNulls(group, struct, rowCount);
        if (!filled.isEmpty() && struct.mayHaveNulls()) {
          copyNulls(struct, standIns, rowCount);
        }
      }
    };
  }

  /** Reads a list with an element for each occurrence of the repeated node {@code entries}. */
  public static FieldReader list(SchemaNode entries, FieldReader element) {
    return repeated(entries, new ListVector(element.vector), List.of(element));
  }

  /** Reads a map with a pair for each occurrence of the repeated node {@code entries}. */
  public static FieldReader map(SchemaNode entries, FieldReader key, FieldReader value) {
    return repeated(entries, new MapVector(key.vector, value.vector), List.of(key, value));
  }

  /** Reads nothing: {@code fill} is given a number of rows to set in the emptied {@code vector}. */
  public static FieldReader filled(Vector vector, IntConsumer fill) {
    return new FieldReader(vector, List.of()) {
      @Override
      void assemble(int rowCount) {
        vector.ensureCapacity(rowCount);
        fill.accept(rowCount);
      }
    };
  }

  /** Reads as this does, and converts the values. */
  public final FieldReader converted(Conversion conversion) {
    FieldReader source = this;
    Vector target = conversion.newVector().get();
    return new FieldReader(target, List.of(source)) {
      @Override
      void assemble(int rowCount) {
        source.assemble(rowCount);
        conversion.convert(source.vector, target, rowCount);
      }
    };
  }

  final Vector vector() {
    return vector;
  }

  /** The columns that are read. */
  List<LeafReader> leaves() {
    List<LeafReader> leaves = new ArrayList<>();
    children.forEach(child -> leaves.addAll(child.leaves()));
    return leaves;
  }

  /** Empties the vector, before the leaves read a batch. */
  void clear() {
    vector.reset();
    children.forEach(FieldReader::clear);
  }

  /** Completes the vector's {@code rowCount} rows, after the leaves have read a batch. */
  abstract void assemble(int rowCount);

  private static FieldReader repeated(
      SchemaNode entries, RepeatedVector vector, List<FieldReader> parts) {
    List<FieldReader> children = withShape(entries, parts);
    Entries shape = shapeOf(children);
    return new FieldReader(vector, children) {
      @Override
      void assemble(int rowCount) {
        vector.ensureCapacity(rowCount);
        int entryCount = shape.markRuns(entries, vector, rowCount);
        parts.forEach(part -> part.assemble(entryCount));
      }
    };
  }

  /** A group's shape is stored only in its columns, so one is read even if none is wanted. */
  private static List<FieldReader> withShape(SchemaNode group, List<FieldReader> wanted) {
    List<FieldReader> children = new ArrayList<>(wanted);
    if (wanted.stream().allMatch(child -> child.leaves().isEmpty())) {
      children.add(new LeafReader(group.firstLeaf()));
    }
    return children;
  }

  private static Entries shapeOf(List<FieldReader> children) {
    return children.stream()
        .flatMap(child -> child.leaves().stream())
        .findFirst()
        .orElseThrow()
        .entries();
  }

  private static void copyNulls(StructVector from, StructVector to, int rowCount) {
    to.ensureCapacity(rowCount);
    for (int row = 0; row < rowCount; row++) {
      if (from.isNull(row)) {
        to.setNullWithFields(row);
      }
    }
  }
}
