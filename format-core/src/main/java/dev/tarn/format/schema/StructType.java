package dev.tarn.format.schema;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Named fields in a fixed order. */
public record StructType(List<Field> fields) implements Type {
  public StructType {
    fields = List.copyOf(fields);
  }

  public static StructType of(Field... fields) {
    return new StructType(List.of(fields));
  }

  /** The direct child with exactly this name. */
  public Optional<Field> field(String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst();
  }

  /** The position of the direct child with this id, or -1. */
  public int indexOf(int fieldId) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).id() == fieldId) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Kind kind() {
    return Kind.STRUCT;
  }

  @Override
  public StructType withFields(List<Field> children) {
    return new StructType(children);
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + ": " + field.type())
        .collect(Collectors.joining(", ", "struct<", ">"));
  }
}
