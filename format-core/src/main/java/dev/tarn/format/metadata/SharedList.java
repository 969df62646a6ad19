package dev.tarn.format.metadata;

import dev.tarn.format.schema.Json;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable list of history that grows by appending. It is kept in chunks, which later versions
 * of the list share, along with each chunk's index and JSON.
 */
public final class SharedList<T> extends AbstractList<T> implements RandomAccess {
  private static final int CHUNK_SIZE = 64;

  private final ToLongFunction<T> idOf;
  private final Json.Writer<T> writer;
  private final List<Chunk<T>> chunks;

  private SharedList(ToLongFunction<T> idOf, Json.Writer<T> writer, List<Chunk<T>> chunks) {
    this.idOf = idOf;
    this.writer = writer;
    this.chunks = chunks;
  }

  static <T> SharedList<T> empty(ToLongFunction<T> idOf, Json.Writer<T> writer) {
    return new SharedList<>(idOf, writer, List.of());
  }

  @Override
  public T get(int index) {
    return chunks.get(index / CHUNK_SIZE).elements.get(index % CHUNK_SIZE);
  }

  @Override
  public int size() {
    int last = chunks.size() - 1;
    return last < 0 ? 0 : last * CHUNK_SIZE + chunks.get(last).elements.size();
  }

  SharedList<T> plus(List<T> added) {
    List<Chunk<T>> extended = new ArrayList<>(chunks);
    List<T> rest = new ArrayList<>();
    if (size() % CHUNK_SIZE != 0) {
      rest.addAll(extended.remove(extended.size() - 1).elements);
    }
    rest.addAll(added);
    for (int start = 0; start < rest.size(); start += CHUNK_SIZE) {
      extended.add(
          new Chunk<>(List.copyOf(rest.subList(start, Math.min(rest.size(), start + CHUNK_SIZE)))));
    }
    return new SharedList<>(idOf, writer, extended);
  }

  /** A list of the same kind that holds only these elements. */
  SharedList<T> replacedBy(List<T> elements) {
    return empty(idOf, writer).plus(elements);
  }

  /** The last element with this id. */
  Optional<T> find(long id) {
    Long key = id;
    for (int i = chunks.size() - 1; i >= 0; i--) {
      T found = chunks.get(i).index(idOf).get(key);
      if (found != null) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }

  /** The elements as JSON with commas between them, but without brackets. */
  List<Fragment> toJson() {
    List<Fragment> fragments = new ArrayList<>(chunks.size());
    for (Chunk<T> chunk : chunks) {
      fragments.add(chunk.json(writer, fragments.isEmpty()));
    }
    return fragments;
  }

  /**
   * A chunk never changes its place in a list. Threads that race to fill its caches compute the
   * same thing.
   */
  private static final class Chunk<T> {
    private final List<T> elements;
    private volatile @Nullable Map<Long, T> index;
    private volatile @Nullable Fragment json;

    Chunk(List<T> elements) {
      this.elements = elements;
    }

    Map<Long, T> index(ToLongFunction<T> idOf) {
      Map<Long, T> byId = index;
      if (byId == null) {
        byId =
            elements.stream()
                .collect(
                    Collectors.toMap(
                        idOf::applyAsLong, Function.identity(), (earlier, later) -> later));
        index = byId;
      }
      return byId;
    }

    Fragment json(Json.Writer<T> writer, boolean first) {
      Fragment fragment = json;
      if (fragment == null) {
        byte[] array = Json.toBytes(out -> Json.writeArray(out, elements, writer));
        array[0] = ',';
        fragment = new Fragment(Arrays.copyOfRange(array, first ? 1 : 0, array.length - 1));
        json = fragment;
      }
      return fragment;
    }
  }
}
