package dev.tarn.format.manifest;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs work on metadata files side by side. The caller works too, so calls may nest. */
public final class Parallel {
  /** More than there are cores, because on an object store most of the time is spent waiting. */
  public static final int MAX_THREADS =
      Math.max(16, 2 * Runtime.getRuntime().availableProcessors());

  private static final ExecutorService POOL =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "tarn-metadata");
            thread.setDaemon(true);
            return thread;
          });

  private Parallel() {}

  /** The results in the order of the items. The first failure is thrown once no work is running. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> function) {
    return map(items, MAX_THREADS, function);
  }

  /** The same on at most {@code threads} threads, the caller's included. */
  @SuppressWarnings("unchecked") // Every slot holds a result of the function.
  public static <T, R> List<R> map(List<T> items, int threads, Function<T, R> function) {
    Object[] results = new Object[items.size()];
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            for (int at = next.getAndIncrement();
                at < results.length;
                at = next.getAndIncrement()) {
              results[at] = function.apply(items.get(at));
            }
          } finally {
            next.set(results.length);
          }
        };
    CompletableFuture<?>[] helpers =
        IntStream.range(1, Math.min(threads, items.size()))
            .mapToObj(unused -> CompletableFuture.runAsync(worker, POOL))
            .toArray(CompletableFuture<?>[]::new);
    try {
      CompletableFuture.allOf(
              CompletableFuture.runAsync(worker, Runnable::run), CompletableFuture.allOf(helpers))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
    return (List<R>) Arrays.asList(results);
  }
}
