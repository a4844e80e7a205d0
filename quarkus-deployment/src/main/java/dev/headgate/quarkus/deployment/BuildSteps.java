package dev.headgate.quarkus.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.Headgate;
import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.http.Beans;
import dev.headgate.quarkus.ClassicFilters;
import dev.headgate.quarkus.IndexedClasses;
import dev.headgate.quarkus.LimiterBean;
import dev.headgate.quarkus.MeterBean;
import dev.headgate.quarkus.ReactiveFilters;
import dev.headgate.quarkus.RouterFilter;
import dev.headgate.quarkus.Steps;
import dev.headgate.quarkus.WorkScope;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.bootstrap.classloading.QuarkusClassLoader;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.AdditionalIndexedClassesBuildItem;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.GeneratedResourceBuildItem;
import io.quarkus.deployment.pkg.NativeConfig;
import io.quarkus.resteasy.common.spi.ResteasyJaxrsProviderBuildItem;
import io.quarkus.resteasy.reactive.spi.ContainerRequestFilterBuildItem;
import io.quarkus.resteasy.reactive.spi.ContainerResponseFilterBuildItem;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.IndexView;

/** Adds the limiter to an application. Quarkus calls each step while it builds one. */
public class BuildSteps {
    private static final String REST_CLIENT = "org.eclipse.microprofile.rest.client.inject.RegisterRestClient";
    private static final List<String> MARKS =
            List.of("jakarta.ws.rs.Path", RateLimit.class.getName(), RateLimit.List.class.getName());

    @BuildStep
    FeatureBuildItem feature(NativeConfig nativeImage, Capabilities capabilities) {
        if (nativeImage.enabled()) {
            throw new ConfigurationException(
                    "Headgate does not work in a native image, where it would find no annotation. Build for the JVM.");
        }
        if (!capabilities.isPresent(Capability.RESTEASY_REACTIVE) && !capabilities.isPresent(Capability.RESTEASY)) {
            throw new ConfigurationException("headgate-jaxrs-adapter needs quarkus-rest or quarkus-resteasy.");
        }
        return new FeatureBuildItem("headgate");
    }

    @BuildStep
    AdditionalBeanBuildItem beans(BuildProducer<UnremovableBeanBuildItem> kept) {
        kept.produce(UnremovableBeanBuildItem.beanTypes(Headgate.class));
        AdditionalBeanBuildItem.Builder beans = AdditionalBeanBuildItem.builder()
                .addBeanClasses(LimiterBean.class, RouterFilter.class, Steps.class, WorkScope.class);
        if (QuarkusClassLoader.isClassPresentAtRuntime("io.micrometer.core.instrument.MeterRegistry")) {
            beans.addBeanClass(MeterBean.class);
        }
        return beans.setUnremovable().build();
    }

    @BuildStep
    void filters(
            Capabilities capabilities,
            BuildProducer<ContainerRequestFilterBuildItem> requests,
            BuildProducer<ContainerResponseFilterBuildItem> responses,
            BuildProducer<ResteasyJaxrsProviderBuildItem> providers) {
        if (capabilities.isPresent(Capability.RESTEASY_REACTIVE)) {
            requests.produce(new ContainerRequestFilterBuildItem.Builder(ReactiveFilters.First.class.getName())
                    .setPriority(Steps.FIRST)
                    .setNonBlockingRequired(true)
                    .build());
            requests.produce(new ContainerRequestFilterBuildItem.Builder(ReactiveFilters.Last.class.getName())
                    .setPriority(Steps.LAST)
                    .build());
            responses.produce(new ContainerResponseFilterBuildItem.Builder(ReactiveFilters.Unreached.class.getName())
                    .setPriority(Steps.LAST)
                    .build());
        } else {
            providers.produce(new ResteasyJaxrsProviderBuildItem(ClassicFilters.ByAddress.class.getName()));
            providers.produce(new ResteasyJaxrsProviderBuildItem(ClassicFilters.ByTheRest.class.getName()));
        }
    }

    /** Quarkus looks for OpenAPI filters in its index. */
    @BuildStep
    void openApi(BuildProducer<AdditionalIndexedClassesBuildItem> indexed) {
        if (QuarkusClassLoader.isClassPresentAtRuntime("io.quarkus.smallrye.openapi.OpenApiFilter")) {
            indexed.produce(new AdditionalIndexedClassesBuildItem("dev.headgate.quarkus.DocumentFilter"));
        }
    }

    /** They are checked at start-up, when the rules that they may refer to are known. */
    @BuildStep
    GeneratedResourceBuildItem classesToCheck(CombinedIndexBuildItem combined) {
        IndexView index = combined.getIndex();
        MARKS.stream()
                .skip(1)
                .flatMap(mark -> index.getAnnotations(mark).stream())
                .map(annotation -> owner(annotation.target()))
                .filter(type -> type.hasDeclaredAnnotation(REST_CLIENT)
                        && heirs(index, type).findAny().isEmpty())
                .findFirst()
                .ifPresent(client -> {
                    throw new ConfigurationException(
                            Beans.ofClient(client.name().toString()));
                });
        String names = MARKS.stream()
                .flatMap(mark -> index.getAnnotations(mark).stream())
                .map(annotation -> owner(annotation.target()))
                .distinct()
                .flatMap(type -> Stream.concat(Stream.of(type), heirs(index, type)))
                .filter(type -> !type.isInterface() && !type.isAbstract())
                .map(type -> type.name().toString())
                .distinct()
                .sorted()
                .collect(Collectors.joining("\n"));
        return new GeneratedResourceBuildItem(IndexedClasses.LIST, names.getBytes(UTF_8));
    }

    private static ClassInfo owner(AnnotationTarget target) {
        return target.kind() == AnnotationTarget.Kind.METHOD ? target.asMethod().declaringClass() : target.asClass();
    }

    private static Stream<ClassInfo> heirs(IndexView index, ClassInfo type) {
        return type.isInterface()
                ? index.getAllKnownImplementations(type.name()).stream()
                : index.getAllKnownSubclasses(type.name()).stream();
    }
}
