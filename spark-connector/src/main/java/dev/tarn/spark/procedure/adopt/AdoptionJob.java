package dev.tarn.spark.procedure.adopt;

import dev.tarn.format.adopt.Adoption;
import dev.tarn.format.adopt.FileAdopter;
import dev.tarn.format.adopt.ForeignFile;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.write.UncommittedFiles;
import dev.tarn.spark.job.Parcel;
import dev.tarn.spark.job.WritingJob;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs an adopter on files, in one Spark job. */
public record AdoptionJob(SparkSession spark, int maxTasks, boolean skipsMissingFiles) {
  /** A few tasks for each core, since a file that is copied takes far longer than the others. */
  private static final int TASKS_PER_CORE = 4;

  public static AdoptionJob of(SparkSession spark) {
    return new AdoptionJob(
        spark, TASKS_PER_CORE * spark.sparkContext().defaultParallelism(), false);
  }

  AdoptionJob withMaxTasks(int count) {
    return new AdoptionJob(spark, count, skipsMissingFiles);
  }

  AdoptionJob skippingMissingFiles() {
    return new AdoptionJob(spark, maxTasks, true);
  }

  /** What stands for each file, in order. */
  public List<Adoption> adopt(FileAdopter adopter, List<ForeignFile> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    boolean skips = skipsMissingFiles;
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Storage storage = adopter.target().storage();
    return WritingJob.collect(
        Parcel.spread(context, files, Math.min(maxTasks, files.size()))
            .map(
                file ->
                    skips && !storage.exists(file.data().path())
                        ? Adoption.NOTHING
                        : adopter.adopt(file)),
        adoption -> UncommittedFiles.delete(storage, Adoption.copiesIn(List.of(adoption))));
  }
}
