package dev.headgate.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** What a host, and its scanners, can see in the jars. */
class JarsIT {
    private static final String FOREIGN = "(org.redisson|io.netty|org.yaml|org.snakeyaml|org.slf4j|org.jboss"
            + "|org.hibernate|jakarta.validation|com.google.gson|com.github.benmanes|com.fasterxml|inet.ipaddr)[./].*";
    private static final Map<String, byte[]> FILES = new TreeMap<>();

    static {
        Brought.jars().stream().filter(jar -> Brought.isOf("", jar)).forEach(jar -> FILES.putAll(Brought.files(jar)));
    }

    @Test
    void theOnlyOtherJarIsJSpecifysAnnotations() {
        assertThat(Brought.without("")).singleElement().asString().matches(".*jspecify-[0-9.]+jar");
    }

    @ParameterizedTest
    @CsvSource({"servlet|spring|admin|redis, 3100000", "servlet|spring|admin, 6750000"})
    void theJaxRsAdapterIsSmallWithoutRedisAndWithIt(String others, long mostBytes) {
        List<Path> jars = Brought.without(others);

        assertThat(jars).allMatch(jar -> jar.toFile().isFile());
        assertThat(jars.stream().mapToLong(jar -> jar.toFile().length()).sum()).isLessThanOrEqualTo(mostBytes);
    }

    @Test
    void everyFileIsUnderHeadgatesNameOrIsADescriptorOfItsOwn() {
        assertThat(FILES.keySet())
                .filteredOn(name -> !name.matches("dev/headgate/.*|module-info.class"))
                .filteredOn(name -> !name.matches("META-INF/(MANIFEST.MF|LICENSE|licenses/.*|maven/dev.headgate/.*)"))
                .isNotEmpty()
                .allSatisfy(name -> {
                    assertThat(name)
                            .matches(
                                    "META-INF/(services/[^/]+|spring.factories|spring/[^/]+imports|quarkus-extension.properties)");
                    assertThat(name).doesNotContain(".lib.");
                    assertThat(new String(FILES.get(name), UTF_8))
                            .containsPattern("dev\\.headgate[.:]")
                            .doesNotContain(".lib.");
                });
    }

    /** So none has a foreign annotation or implements a host's SPI, and none changes its ways with the host's jars. */
    @Test
    void bundledClassesNameOnlyTheJdkAndEachOther() {
        assertThat(mentions(name -> name.contains("/lib/")).types)
                .hasSizeGreaterThan(3_000)
                .filteredOn(name -> !name.matches("(dev/headgate|java|sun)/.*"))
                .allMatch(name -> ClassLoader.getPlatformClassLoader().getResource(name + ".class") != null);
    }

    @Test
    void bundledClassesReadNoSystemPropertyAndLoadNoClassOfTheHostsCopy() {
        assertThat(mentions(name -> name.contains("/lib/")).strings)
                .contains("dev.headgate.redis.lib.netty.allocator.type")
                .filteredOn(text -> text.matches("/?" + FOREIGN))
                .isEmpty();
    }

    @Test
    void onlyTheLinkForAnApplicationsClientNamesAnOriginalLibrary() {
        assertThat(mentions(name -> !name.matches(".*/lib/.*|dev/headgate/redis/Hosted.*")).types)
                .filteredOn(name -> name.matches(FOREIGN))
                .isEmpty();
    }

    /** Loading verifies. What a library has for another that is not there, such as Log4j, cannot load, and never did. */
    @Test
    void everyBundledClassLoads() {
        Map<String, String> failures = new TreeMap<>();
        for (String file : FILES.keySet()) {
            if (file.matches(".*/lib/.*\\.class")) {
                try {
                    String name = file.replace(".class", "").replace('/', '.');
                    Class<?> type = Class.forName(name, false, getClass().getClassLoader());
                    assertThat(type.getDeclaredMethods()).doesNotContainNull();
                    assertThat(type.getSimpleName()).isNotNull();
                } catch (ClassNotFoundException | LinkageError e) {
                    failures.put(file, e.toString());
                }
            }
        }

        failures.values().removeIf(why -> why.matches(".*NoClassDefFoundError: .*/(absent|tcnative)/.*"));
        assertThat(failures).isEmpty();
    }

    @Test
    void modulesNeedAndExportNoLibrary() {
        List<ModuleDescriptor> modules = Brought.jars().stream()
                .filter(jar -> Brought.isOf("core|redis|admin", jar))
                .map(jar -> ModuleFinder.of(jar).findAll().iterator().next().descriptor())
                .toList();

        assertThat(modules).hasSize(3).allSatisfy(module -> {
            assertThat(module.exports()).noneMatch(export -> export.source().contains(".lib."));
            assertThat(module.requires())
                    .filteredOn(required -> !required.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
                    .allMatch(required -> required.name().matches("(java|jdk|dev.headgate)\\b.*"));
        });
    }

    @ParameterizedTest
    @CsvSource({
        "core,  caffeine classmate gson hibernate-validator ipaddress jboss-logging snakeyaml-engine, classmate NOTICE",
        "redis, netty-common redisson slf4j-api snakeyaml, slf4j LICENSE",
        "redis, netty-handler, redisson NOTICE",
        "admin, gson, META-INF LICENSE"
    })
    void aJarNamesItsLibrariesAndCarriesTheirLicences(String module, String libraries, String file) {
        Map<String, byte[]> files = Brought.jars().stream()
                .filter(jar -> Brought.isOf(module, jar))
                .map(Brought::files)
                .findFirst()
                .orElseThrow();

        String list = "META-INF/licenses/dev.headgate." + (module.equals("core") ? "" : module + ".") + "lib.txt";
        assertThat(new String(files.get(list), UTF_8)).contains(libraries.split(" "));
        assertThat(new String(files.get("META-INF/LICENSE"), UTF_8)).contains("Apache License");
        assertThat(files.keySet()).anyMatch(name -> name.matches(".*" + file.replace(" ", "[^/]*/") + ".*"));
    }

    private static Mentions mentions(Predicate<String> files) {
        var mentions = new Mentions();
        FILES.forEach((name, bytes) -> {
            if (name.startsWith("dev/") && name.endsWith(".class") && files.test(name)) {
                new ClassReader(bytes).accept(new ClassRemapper(new ClassNode(), mentions), 0);
            }
        });
        return mentions;
    }

    private static final class Mentions extends Remapper {
        final Set<String> types = new TreeSet<>();
        final Set<String> strings = new TreeSet<>();

        Mentions() {
            super(Opcodes.ASM9);
        }

        @Override
        public String map(String name) {
            types.add(name);
            return name;
        }

        @Override
        public Object mapValue(Object value) {
            if (value instanceof String text) {
                strings.add(text);
            }
            return super.mapValue(value);
        }
    }
}
