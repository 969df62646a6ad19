package dev.tarn.format.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of one. Files refer to it by id, so its name and position are free to change.
 *
 * <p>Defaults are single values; a list's is a List, a map's a Map, and a struct's a Map from field
 * id to value.
 *
 * @param initialDefault what rows written before the field existed read as
 * @param writeDefault what a write that omits the field stores
 */
public record Field(
    int id,
    String name,
    Type type,
    boolean required,
    @Nullable String doc,
    @Nullable Object initialDefault,
    @Nullable Object writeDefault)
    implements Serializable {

  public static Field of(int id, String name, Type type, boolean required) {
    return new Field(id, name, type, required, null, null, null);
  }

  public static Field required(int id, String name, Type type) {
    return of(id, name, type, true);
  }

  public static Field optional(int id, String name, Type type) {
    return of(id, name, type, false);
  }

  public Field withId(int newId) {
    return new Field(newId, name, type, required, doc, initialDefault, writeDefault);
  }

  public Field withName(String newName) {
    return new Field(id, newName, type, required, doc, initialDefault, writeDefault);
  }

  public Field withType(Type newType) {
    return new Field(id, name, newType, required, doc, initialDefault, writeDefault);
  }

  public Field withRequired(boolean isRequired) {
    return new Field(id, name, type, isRequired, doc, initialDefault, writeDefault);
  }

  public Field withDoc(@Nullable String newDoc) {
    return new Field(id, name, type, required, newDoc, initialDefault, writeDefault);
  }

  public Field withDefaults(@Nullable Object initial, @Nullable Object write) {
    return new Field(id, name, type, required, doc, initial, write);
  }

  /**
   * Binary defaults are ByteBuffers, which Java cannot serialize, so a field with defaults travels
   * as JSON.
   */
  private Object writeReplace() {
    return initialDefault == null && writeDefault == null
        ? this
        : new AsJson(Json.toString(out -> SchemaJson.writeField(out, this)));
  }

  private record AsJson(String json) implements Serializable {
    private Object readResolve() {
      return SchemaJson.readField(Json.parse(json));
    }
  }
}
