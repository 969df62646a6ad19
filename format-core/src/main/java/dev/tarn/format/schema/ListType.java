package dev.tarn.format.schema;

import java.util.List;

/** Any number of values of one type. The child is always named {@code element}. */
public record ListType(Field element) implements Type {
  public static ListType of(int elementId, Type elementType, boolean elementRequired) {
    return new ListType(Field.of(elementId, "element", elementType, elementRequired));
  }

  @Override
  public Kind kind() {
    return Kind.LIST;
  }

  @Override
  public List<Field> fields() {
    return List.of(element);
  }

  @Override
  public ListType withFields(List<Field> children) {
    return new ListType(children.get(0));
  }

  @Override
  public String toString() {
    return "list<" + element.type() + ">";
  }
}
