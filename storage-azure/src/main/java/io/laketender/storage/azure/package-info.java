/** The object store on Azure Blob Storage and Data Lake Storage. */
@NullMarked
package io.laketender.storage.azure;

import org.jspecify.annotations.NullMarked;
