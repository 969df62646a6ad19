package dev.tarn.format.evolution;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A series of edits to a table's schema. Each sees the result of those before it, and none can
 * misread existing files.
 */
public final class SchemaUpdate {
  private final TableMetadata base;
  private Schema schema;
  private int lastColumnId;

  public SchemaUpdate(TableMetadata base) {
    this.base = base;
    this.schema = base.schema();
    this.lastColumnId = base.lastColumnId();
  }

  /** The schema as edited so far. */
  public Schema schema() {
    return schema;
  }

  public Field field(List<String> name) {
    return schema.findField(name).orElseThrow(() -> schema.noSuchColumn(name));
  }

  /**
   * Adds a field at the end of the struct {@code parent} (empty for the top level), and returns it
   * with its new ids.
   */
  public Field add(List<String> parent, Field template) {
    if (template.required() && template.initialDefault() == null && !base.snapshots().isEmpty()) {
      throw EvolutionErrors.refused(
          "The new column '%s' cannot be NOT NULL, since existing rows have no value for it. Allow NULL, or give it a DEFAULT."
              .formatted(template.name()));
    }
    Field added = withFreshIds(template.withId(++lastColumnId));
    editStruct(
        parent.isEmpty() ? null : structAt(parent),
        fields -> {
          checkNameIsFree(fields, added);
          fields.add(added);
        });
    return added;
  }

  public void drop(List<String> name) {
    Field dropped = field(name);
    editSiblings(dropped, fields -> fields.remove(dropped));
  }

  public void rename(List<String> name, String newName) {
    Field field = field(name);
    editSiblings(
        field,
        fields -> {
          checkNameIsFree(fields, field.withName(newName));
          fields.set(fields.indexOf(field), field.withName(newName));
        });
  }

  /** Moves a field to just after its sibling {@code after}, or with null to the front. */
  public void move(List<String> name, @Nullable String after) {
    Field moved = field(name);
    editSiblings(
        moved,
        fields -> {
          Schema siblings = Schema.of(fields);
          Field anchor =
              after == null
                  ? null
                  : siblings
                      .findField(List.of(after))
                      .orElseThrow(() -> siblings.noSuchColumn(List.of(after)));
          if (!moved.equals(anchor)) {
            fields.remove(moved);
            fields.add(anchor == null ? 0 : fields.indexOf(anchor) + 1, moved);
          }
        });
  }

  /** Changes a field's type to one that holds all its values. */
  public void widen(List<String> name, Type type) {
    Field field = field(name);
    if (!field.type().equals(type)) {
      Promotions.check(base, field, nameOf(field), type);
      checkNotInMapKey(field);
      replace(
          withFreshIds(field.withType(type))
              .withDefaults(
                  widened(type, field.initialDefault()), widened(type, field.writeDefault())));
    }
  }

  public void allowNulls(List<String> name) {
    Field field = field(name);
    checkNotInMapKey(field);
    replace(field.withRequired(false));
  }

  /** Makes a field required. The caller must have seen that no row holds a null in it. */
  public void require(List<String> name) {
    replace(field(name).withRequired(true));
  }

  public void setDoc(List<String> name, @Nullable String doc) {
    replace(field(name).withDoc(doc));
  }

  public void setWriteDefault(List<String> name, @Nullable Object value) {
    Field field = field(name);
    replace(field.withDefaults(field.initialDefault(), value));
  }

  public void setIdentifierFields(List<Integer> fieldIds) {
    schema = new Schema(schema.id(), schema.fields(), fieldIds);
  }

  public List<Change> changes() {
    // Checked last, so that all columns can be replaced in one go.
    boolean emptied =
        (schema.fields().isEmpty() && !base.schema().fields().isEmpty())
            || schema.allFields().stream()
                .anyMatch(
                    field ->
                        field.type() instanceof StructType struct
                            && struct.fields().isEmpty()
                            && !base.schema().findField(field.id()).equals(Optional.of(field)));
    if (emptied) {
      throw EvolutionErrors.refused(
          "The only column at its level cannot be dropped. Add another first, or drop what holds"
              + " it.");
    }
    return changesTo(base, schema);
  }

  /** Makes {@code schema} current, under the id it had before if the table has had it. */
  static List<Change> changesTo(TableMetadata base, Schema schema) {
    if (schema.sameColumns(base.schema())) {
      return List.of();
    }
    List<Change> changes = new ArrayList<>();
    Optional<Schema> earlier = base.schemas().stream().filter(schema::sameColumns).findFirst();
    if (earlier.isEmpty()) {
      changes.add(
          new Change.AddSchema(
              schema.withId(base.schemas().stream().mapToInt(Schema::id).max().orElse(0) + 1)));
    }
    changes.add(new Change.SetCurrentSchema(earlier.map(Schema::id).orElse(Change.LAST_ADDED)));
    changes.addAll(ColumnProperties.following(base, schema));
    NameMapping.from(base.properties())
        .ifPresent(
            mapping ->
                changes.add(
                    new Change.SetProperties(
                        Map.of(NameMapping.PROPERTY, mapping.following(schema).toJson()))));
    return changes;
  }

  private static @Nullable Object widened(Type type, @Nullable Object value) {
    return value == null ? null : Values.widen(type, value);
  }

  /** Renumbers what is inside the field, each level before the levels inside it. */
  private Field withFreshIds(Field field) {
    List<Field> numbered = new ArrayList<>();
    field.type().fields().forEach(child -> numbered.add(child.withId(++lastColumnId)));
    numbered.replaceAll(this::withFreshIds);
    return field.withType(field.type().withFields(numbered));
  }

  /**
   * The struct with this name, or the one that is the element or value of the list or map with this
   * name.
   */
  private Field structAt(List<String> name) {
    Field named = field(name);
    List<Field> children = named.type().fields();
    return named.type() instanceof StructType || children.isEmpty()
        ? named
        : children.get(children.size() - 1);
  }

  private void editSiblings(Field field, Consumer<List<Field>> edit) {
    List<Field> path = schema.path(field.id());
    editStruct(path.size() == 1 ? null : path.get(path.size() - 2), edit);
  }

  private void editStruct(@Nullable Field struct, Consumer<List<Field>> edit) {
    if (struct != null && !(struct.type() instanceof StructType)) {
      throw EvolutionErrors.refused(
          "'%s' is not a struct, so it has no fields to add, drop, rename or move."
              .formatted(nameOf(struct)));
    }
    List<Field> fields = new ArrayList<>(struct == null ? schema.fields() : struct.type().fields());
    edit.accept(fields);
    if (struct == null) {
      schema = schema.withFields(fields);
    } else {
      checkNotInMapKey(struct);
      replace(struct.withType(new StructType(fields)));
    }
  }

  private void replace(Field edited) {
    List<Field> path = schema.path(edited.id());
    Field replacement = edited;
    for (int level = path.size() - 2; level >= 0; level--) {
      Type parent = path.get(level).type();
      replacement =
          path.get(level).withType(parent.withFields(replacing(parent.fields(), replacement)));
    }
    schema = schema.withFields(replacing(schema.fields(), replacement));
  }

  private static List<Field> replacing(List<Field> fields, Field replacement) {
    return fields.stream()
        .map(field -> field.id() == replacement.id() ? replacement : field)
        .toList();
  }

  private static void checkNameIsFree(List<Field> siblings, Field field) {
    if (siblings.stream()
        .anyMatch(other -> other.id() != field.id() && other.name().equals(field.name()))) {
      throw EvolutionErrors.refused(
          "There is already a column '%s'. Pick another name.".formatted(field.name()));
    }
  }

  private void checkNotInMapKey(Field field) {
    List<Field> path = schema.path(field.id());
    for (int level = 1; level < path.size(); level++) {
      if (path.get(level - 1).type() instanceof MapType map
          && map.key().id() == path.get(level).id()) {
        throw EvolutionErrors.refused(
            "'%s' is part of a map's key, which cannot change. Add a new map column instead."
                .formatted(nameOf(field)));
      }
    }
  }

  private String nameOf(Field field) {
    return schema.nameOf(field.id());
  }
}
