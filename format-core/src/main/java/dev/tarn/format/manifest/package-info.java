/**
 * Manifests and manifest lists: the Avro files that say which data and delete files a snapshot has.
 * Start at {@link dev.tarn.format.manifest.Manifests} to read them and {@link
 * dev.tarn.format.manifest.ManifestWriter} to write them.
 */
@NullMarked
package dev.tarn.format.manifest;

import org.jspecify.annotations.NullMarked;
