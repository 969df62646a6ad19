package dev.tarn.format.schema;

import java.util.List;

/** Pairs whose keys are never null. The children are always named {@code key} and {@code value}. */
public record MapType(Field key, Field value) implements Type {
  public static MapType of(
      int keyId, Type keyType, int valueId, Type valueType, boolean valueRequired) {
    return new MapType(
        Field.required(keyId, "key", keyType),
        Field.of(valueId, "value", valueType, valueRequired));
  }

  @Override
  public Kind kind() {
    return Kind.MAP;
  }

  @Override
  public List<Field> fields() {
    return List.of(key, value);
  }

  @Override
  public MapType withFields(List<Field> children) {
    return new MapType(children.get(0), children.get(1));
  }

  @Override
  public String toString() {
    return "map<" + key.type() + ", " + value.type() + ">";
  }
}
