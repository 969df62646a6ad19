package dev.tarn.spark.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** Runs a job whose elements stand for new files, and deletes those of any part that fails. */
public final class WritingJob {
  /** Deletes the files of one element, on the driver or on an executor. */
  public interface Removal<T> extends Consumer<T>, Serializable {}

  private WritingJob() {}

  /** The job's elements in order, whose files are now the caller's to commit or delete. */
  public static <T> List<T> collect(JavaRDD<T> outputs, Removal<T> removal) {
    Map<Integer, List<T>> byTask = new ConcurrentSkipListMap<>();
    Function2<Object, Parcel<List<T>>, BoxedUnit> receive =
        (task, report) -> {
          byTask.put((Integer) task, report.value());
          return BoxedUnit.UNIT;
        };
    ClassTag<Parcel<List<T>>> reportType = ClassTag.apply(Parcel.class);
    try {
      outputs.context().runJob(outputs.rdd(), new Gather<T>(removal), receive, reportType);
    } catch (Exception e) {
      // Not only unchecked ones: Spark throws its checked exceptions without declaring them.
      byTask.values().forEach(written -> written.forEach(removal));
      throw e;
    }
    return byTask.values().stream().flatMap(List::stream).toList();
  }

  /** The driver never hears from an attempt that fails or is killed, so that cleans up itself. */
  private record Gather<T>(Removal<T> removal)
      implements Function2<TaskContext, Iterator<T>, Parcel<List<T>>>, Serializable {
    @Override
    public Parcel<List<T>> apply(TaskContext task, Iterator<T> outputs) {
      List<T> written = new ArrayList<>();
      task.addTaskCompletionListener(
          (TaskCompletionListener)
              ended -> {
                if (ended.isFailed() || ended.isInterrupted()) {
                  written.forEach(removal);
                }
              });
      while (outputs.hasNext()) {
        written.add(outputs.next());
      }
      return new Parcel<>(written);
    }
  }
}
