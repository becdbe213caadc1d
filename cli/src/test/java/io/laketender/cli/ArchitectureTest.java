package io.laketender.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The directions of dependency. It is here because only the command line sees every module. */
class ArchitectureTest {
  private static final String PROJECT = "io.laketender..";
  private static final String CORE = "io.laketender.core..";
  private static final String PLANNER = "io.laketender.planner..";
  private static final String ENTRY_POINT = "io.laketender";
  private static final String EXECUTOR = "io.laketender.executor..";
  private static final String STORES = "io.laketender.storage..";
  private static final String FILE_FORMATS = "io.laketender.format..";
  private static final String TABLE_FORMATS = "io.laketender.table..";
  private static final String CLI = "io.laketender.cli..";
  private static final String JDK = "java..";
  private static final String NULLNESS = "org.jspecify..";

  private static final String TESTS =
      ArchitectureTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains(TESTS))
          .withImportOption(location -> !location.contains("/testsupport/"))
          .withImportOption(location -> !location.contains("/io/laketender/testkit/"))
          .withImportOption(location -> !location.contains("/proto/"))
          .importPackages("io.laketender");

  @Test
  void theCoreNeedsOnlyTheJdk() {
    mayUseOnly(CORE, CORE, JDK, NULLNESS);
  }

  @Test
  void thePlannerNeedsOnlyTheCore() {
    mayUseOnly(PLANNER, PLANNER, CORE, JDK, NULLNESS);
  }

  @Test
  void theExecutorKnowsNoAdapter() {
    mayUseOfTheProject(EXECUTOR, EXECUTOR, ENTRY_POINT, PLANNER, CORE);
    mayUseOfTheProject(ENTRY_POINT, EXECUTOR, ENTRY_POINT, PLANNER, CORE);
  }

  @Test
  void storesKnowOnlyTheCoreAndNotEachOther() {
    mayUseOfTheProject(STORES, STORES, CORE);
    slices().matching("io.laketender.storage.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void fileFormatsKnowOnlyTheCoreAndNotEachOther() {
    mayUseOfTheProject(FILE_FORMATS, FILE_FORMATS, CORE);
    slices().matching("io.laketender.format.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void aTableFormatKnowsOnlyTheCoreAndItsOwnFileFormat() {
    String lance = "io.laketender.table.lance..";
    mayUseOfTheProject(lance, lance, "io.laketender.format.lance..", CORE);
    String duckLake = "io.laketender.table.ducklake..";
    mayUseOfTheProject(duckLake, duckLake, "io.laketender.format.parquet..", CORE);
  }

  @Test
  void lanceIndexesUseOnlyThePartOfTheTableModuleThatIsMeantForThem() {
    String indexes = "io.laketender.index.lance..";
    mayUseOfTheProject(
        indexes,
        indexes,
        "io.laketender.table.lance",
        "io.laketender.table.lance.index",
        "io.laketender.table.lance.proto",
        "io.laketender.format.lance..",
        "io.laketender.storage.local..",
        CORE);
    slices().matching("io.laketender.index.lance.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theCommandLineUsesOnlyWhatAnEmbedderCould() {
    noClasses()
        .that()
        .resideInAPackage(CLI)
        // No embedder needs the sample table.
        .and()
        .doNotHaveSimpleName("DemoCommand")
        .should()
        .dependOnClassesThat(resideInAPackage("..internal..").and(not(resideInAPackage(CLI))))
        .check(PRODUCT);
  }

  @Test
  void noPackagesDependOnEachOtherInACycle() {
    slices().assignedFrom(new ByPackage()).should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void guiceAppearsOnlyInWiring() {
    noClasses()
        .that()
        .haveNameNotMatching(".*(Module|Adapters|Laketender)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.google.inject..", "jakarta.inject..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "picocli.., io.laketender.cli..",
    "io.micrometer.., io.laketender.cli..",
    "software.amazon.., io.laketender.storage.s3.. io.laketender.commit.dynamodb..",
    "software.amazon.awssdk.services.dynamodb.., io.laketender.commit.dynamodb..",
    "com.google.cloud.., io.laketender.storage.gcs..",
    "com.azure.., io.laketender.storage.azure..",
    "org.apache.hadoop.., io.laketender.storage.hdfs..",
    "org.lance.., io.laketender.index.."
  })
  void aHeavyLibraryStaysInItsModule(String library, String module) {
    noClasses()
        .that()
        .resideOutsideOfPackages(module.split(" "))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  /**
   * Each package is a slice. Two kinds of class stand alone, since the manual fixes their packages:
   * the core's exceptions, which the packages that {@code Maintenance} uses throw, and a format's
   * entry points, which assemble the packages that read its options.
   */
  private static final class ByPackage implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      String name = type.getPackageName();
      if (!name.startsWith(ENTRY_POINT)) {
        return SliceIdentifier.ignore();
      }
      boolean exception = name.equals("io.laketender.core") && type.getName().endsWith("Exception");
      boolean entryPoint =
          name.startsWith("io.laketender.table.")
              && type.getName().matches(".*(TableFormat|Module)");
      return SliceIdentifier.of(exception || entryPoint ? type.getName() : name);
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }

  private static void mayUseOnly(String module, String... allowed) {
    classes()
        .that()
        .resideInAPackage(module)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(PRODUCT);
  }

  private static void mayUseOfTheProject(String module, String... allowed) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat(resideInAPackage(PROJECT).and(not(resideInAnyPackage(allowed))))
        .check(PRODUCT);
  }
}
