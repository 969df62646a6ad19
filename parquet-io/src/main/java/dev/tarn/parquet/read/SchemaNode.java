package dev.tarn.parquet.read;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** A group or a column in a file's schema, with the levels that place its values. */
public final class SchemaNode {
  /** Keeps every level within a byte. */
  private static final int MAX_DEPTH = 126;

  private final SchemaElement element;
  private final @Nullable SchemaNode parent;
  private final List<SchemaNode> children = new ArrayList<>();
  private final int columnIndex;
  private final int definitionLevel;
  private final int repetitionLevel;
  private final int slotLevel;

  private SchemaNode(SchemaElement element, @Nullable SchemaNode parent, int columnIndex) {
    this.element = element;
    this.parent = parent;
    this.columnIndex = columnIndex;
    boolean required = element.repetition_type == FieldRepetitionType.REQUIRED;
    definitionLevel = parent == null ? 0 : parent.definitionLevel + (required ? 0 : 1);
    repetitionLevel = parent == null ? 0 : parent.repetitionLevel + (isRepeated() ? 1 : 0);
    slotLevel = parent == null ? 0 : isRepeated() ? definitionLevel : parent.slotLevel;
  }

  /** The root of a footer's schema, whose elements are listed depth first. */
  static SchemaNode parse(List<SchemaElement> elements) {
    Iterator<SchemaElement> rest = elements.iterator();
    SchemaNode root = new SchemaNode(rest.next(), null, 0);
    root.addChildren(rest, 0);
    return root;
  }

  /** Returns the index of the first column after this node. */
  private int addChildren(Iterator<SchemaElement> rest, int depth) {
    if (depth > MAX_DEPTH) {
      throw new UnsupportedOperationException(
          "its schema is nested more than %d levels deep".formatted(MAX_DEPTH));
    }
    int nextColumn = columnIndex;
    for (int i = 0; i < element.num_children; i++) {
      if (!rest.hasNext()) {
        throw new ParquetDecodingException("its schema ends early");
      }
      SchemaNode child = new SchemaNode(rest.next(), this, nextColumn);
      children.add(child);
      nextColumn = child.isLeaf() ? nextColumn + 1 : child.addChildren(rest, depth + 1);
    }
    return nextColumn;
  }

  public String name() {
    return element.name;
  }

  /** The names from the top of the schema down to this node, with dots between them. */
  public String path() {
    return parent == null || parent.parent == null ? name() : parent.path() + "." + name();
  }

  public @Nullable Integer fieldId() {
    return element.isSetField_id() ? element.field_id : null;
  }

  public List<SchemaNode> children() {
    return children;
  }

  /** The child of this name, if there is one. */
  public @Nullable SchemaNode child(String name) {
    return children.stream().filter(child -> child.name().equals(name)).findFirst().orElse(null);
  }

  public boolean isLeaf() {
    return element.isSetType() && element.num_children == 0;
  }

  public boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  /** Whether this or a group around it is repeated, so that a row has any number of its values. */
  public boolean isInRepeated() {
    return repetitionLevel > 0;
  }

  public boolean isList() {
    return element.converted_type == ConvertedType.LIST
        || (element.isSetLogicalType() && element.logicalType.isSetLIST());
  }

  public boolean isMap() {
    return element.converted_type == ConvertedType.MAP
        || (element.converted_type == ConvertedType.MAP_KEY_VALUE && !isRepeated())
        || (element.isSetLogicalType() && element.logicalType.isSetMAP());
  }

  /** A leaf's physical type. */
  public Type type() {
    return element.type;
  }

  /** The length of a FIXED_LEN_BYTE_ARRAY. */
  public int typeLength() {
    return element.type_length;
  }

  /** What a leaf's values mean. */
  public Annotation annotation() {
    return Annotation.of(element);
  }

  /** The repeated child of a list or map. */
  public SchemaNode entries() {
    if (children.size() != 1 || !children.get(0).isRepeated()) {
      throw new ParquetDecodingException(
          "the list or map %s does not hold exactly one repeated field".formatted(path()));
    }
    return children.get(0);
  }

  /** A list's element, by the format's rules for lists of two levels as well as three. */
  public SchemaNode listElement() {
    SchemaNode entries = entries();
    boolean twoLevels =
        entries.children.size() != 1
            || entries.children.get(0).isRepeated()
            || entries.name().equals("array")
            || entries.name().equals(name() + "_tuple");
    return twoLevels ? entries : entries.children.get(0);
  }

  /** The position of this leaf, or of this group's first, among the file's columns. */
  int columnIndex() {
    return columnIndex;
  }

  /** The least definition level at which this node is not null. */
  int definitionLevel() {
    return definitionLevel;
  }

  int repetitionLevel() {
    return repetitionLevel;
  }

  /** The least definition level at which this node takes a row of its vector, null or not. */
  int slotLevel() {
    return slotLevel;
  }

  int parentSlotLevel() {
    return parent == null ? 0 : parent.slotLevel;
  }

  SchemaNode firstLeaf() {
    if (!isLeaf() && children.isEmpty()) {
      throw new ParquetDecodingException("the group %s has no columns".formatted(path()));
    }
    return isLeaf() ? this : children.get(0).firstLeaf();
  }

  @Override
  public String toString() {
    if (isLeaf()) {
      return (isRepeated() ? "repeated " : "") + type() + annotation();
    }
    return isList() || isRepeated() ? "a list" : isMap() ? "a map" : "a struct";
  }
}
